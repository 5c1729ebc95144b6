// Local arrays grow with the cube of a size macro and at order 16 need 100352 bytes, more than a 64
// KiB device has.
// verdict: proved

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define P 16
#define AT(k, j, i) (((get_group_id(0) * P + (k)) * P + (j)) * P + (i))
typedef double real;

// ldslint: local-size=16,16
__kernel void divergence(__global const real *u, __global const real *v,  // expect: lds-overflow
                         __global const real *w, __constant real *D, __global real *out)
{
    __local real su[P][P][P + 1];
    __local real sv[P][P][P];
    __local real sw[P][P][P];
    const int i = get_local_id(0), j = get_local_id(1);

    for (int k = 0; k < P; k++) {
        su[k][j][i] = u[AT(k, j, i)];
        sv[k][j][i] = v[AT(k, j, i)];
        sw[k][j][i] = w[AT(k, j, i)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < P; k++) {
        real sum = 0;
        for (int m = 0; m < P; m++)
            sum += D[i * P + m] * su[k][j][m] + D[j * P + m] * sv[k][m][i]
                 + D[k * P + m] * sw[m][j][i];
        out[AT(k, j, i)] = sum;
    }
}
