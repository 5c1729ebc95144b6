// The corrected twin.
// verdict: proved

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define P 16
#define AT(k, j, i) (((get_group_id(0) * P + (k)) * P + (j)) * P + (i))
typedef double real;

// ldslint: local-size=16,16
__kernel void divergence(__global const real *u, __global const real *v,
                         __global const real *w, __constant real *D, __global real *out)
{
    __local real su[P][P + 1];
    __local real sv[P][P];
    const int i = get_local_id(0), j = get_local_id(1);

    for (int k = 0; k < P; k++) {
        su[j][i] = u[AT(k, j, i)];
        sv[j][i] = v[AT(k, j, i)];
        barrier(CLK_LOCAL_MEM_FENCE);
        real sum = 0;
        for (int m = 0; m < P; m++)
            sum += D[i * P + m] * su[j][m] + D[j * P + m] * sv[m][i]
                 + D[k * P + m] * w[AT(m, j, i)];
        out[AT(k, j, i)] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
