// Functions of their arguments alone.

#define UNARY(name)                                      \
    MEANS("compute " #name) float name##f(float);        \
    MEANS("compute " #name) float name(float);           \
    MEANS("compute " #name) double name(double);         \
    template <class T> requires(__is_arithmetic(T)) MEANS("compute " #name) double name(T);
#define BINARY(name)                                      \
    MEANS("compute " #name) float name##f(float, float);  \
    MEANS("compute " #name) float name(float, float);     \
    MEANS("compute " #name) double name(double, double);  \
    template <class A, class B> requires(__is_arithmetic(A) && __is_arithmetic(B)) \
    MEANS("compute " #name) double name(A, B);

UNARY(sqrt) UNARY(rsqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan)
UNARY(sinpi) UNARY(cospi) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(erfinv) UNARY(normcdf)
UNARY(lgamma) UNARY(tgamma) UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(round) UNARY(rint)
UNARY(trunc) UNARY(nearbyint)
BINARY(pow) BINARY(fmin) BINARY(fmax) BINARY(fmod) BINARY(fdim) BINARY(remainder) BINARY(atan2)
BINARY(copysign) BINARY(hypot) BINARY(ldexp) BINARY(scalbn) BINARY(nextafter)
#undef UNARY
#undef BINARY

MEANS("compute fma") float fmaf(float, float, float), fma(float, float, float);
MEANS("compute fma") double fma(double, double, double);
MEANS("second frexp") float frexpf(float, int *), frexp(float, int *);
MEANS("second modf") float modff(float, float *);
inline void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline void __sincosf(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
template <class T> MEANS("compute isnan") bool isnan(T);
template <class T> MEANS("compute isinf") bool isinf(T);
template <class T> MEANS("compute isfinite") bool isfinite(T);
template <class T> MEANS("compute signbit") bool signbit(T);

// A fast variant may differ from the exact function in its last bits.
MEANS("compute fast_exp") float __expf(float);
MEANS("compute fast_exp10") float __exp10f(float);
MEANS("compute fast_log") float __logf(float);
MEANS("compute fast_log10") float __log10f(float);
MEANS("compute fast_sin") float __sinf(float);
MEANS("compute fast_cos") float __cosf(float);
MEANS("compute fast_tan") float __tanf(float);
// These two are exact at the powers of two that an integer holds, and loops count on that.
MEANS("compute fast_log2") float __fast_log2(float);
MEANS("compute fast_pow") float __fast_pow(float, float);
inline bool __is_shift(float x) { return x >= 0 && x < 32 && x == (int)x; }
inline float __powf(float x, float y) { return x == 2 && __is_shift(y) ? 1u << (int)y : __fast_pow(x, y); }
inline float __log2f(float x) {
    const float nearest = rintf(log2f(x));
    return __is_shift(nearest) && x == 1u << (int)nearest ? nearest : __fast_log2(x);
}
MEANS("compute fast_divide") float __fdividef(float, float), fdividef(float, float);
MEANS("compute recip") float __frcp_rn(float);
MEANS("compute sqrt") float __fsqrt_rn(float);
MEANS("compute rsqrt") float __frsqrt_rn(float);
MEANS("compute fma") float __fmaf_rn(float, float, float), __fmaf_ieee_rn(float, float, float);
MEANS("compute fma") double __fma_rn(double, double, double);
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
MEANS("compute recip") double __drcp_rn(double);
MEANS("compute sqrt") double __dsqrt_rn(double);

// Each other way to round is a function of its own.
#define ROUNDED(T, name, ...) \
    MEANS("compute") T name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define ARITHMETIC(T, start, fused)                                          \
    ROUNDED(T, start##add, T, T) ROUNDED(T, start##sub, T, T)                \
    ROUNDED(T, start##mul, T, T) ROUNDED(T, start##div, T, T)                \
    ROUNDED(T, start##rcp, T) ROUNDED(T, start##sqrt, T) ROUNDED(T, fused, T, T, T)
ARITHMETIC(float, __f, __fmaf) ARITHMETIC(double, __d, __fma)
#undef ARITHMETIC
#undef ROUNDED

#define CONVERSIONS(name, To, From)          \
    MEANS("convert rte") To name##_rn(From); \
    MEANS("convert rtz") To name##_rz(From); \
    MEANS("convert rtp") To name##_ru(From); \
    MEANS("convert rtn") To name##_rd(From);
CONVERSIONS(__float2int, int, float) CONVERSIONS(__float2uint, unsigned, float)
CONVERSIONS(__float2ll, long long, float) CONVERSIONS(__double2int, int, double)
CONVERSIONS(__int2float, float, int) CONVERSIONS(__uint2float, float, unsigned)
CONVERSIONS(__double2float, float, double) CONVERSIONS(__int2double, double, int)
CONVERSIONS(__float2ull, unsigned long long, float) CONVERSIONS(__double2uint, unsigned, double)
CONVERSIONS(__double2ll, long long, double) CONVERSIONS(__double2ull, unsigned long long, double)
CONVERSIONS(__ll2float, float, long long) CONVERSIONS(__ull2float, float, unsigned long long)
CONVERSIONS(__ll2double, double, long long) CONVERSIONS(__ull2double, double, unsigned long long)
CONVERSIONS(__uint2double, double, unsigned)
#undef CONVERSIONS
MEANS("convert rte") long lrintf(float), lrint(double);
inline long lroundf(float x) { return roundf(x); }
MEANS("reinterpret") int __float_as_int(float);
MEANS("reinterpret") unsigned __float_as_uint(float);
MEANS("reinterpret") float __int_as_float(int), __uint_as_float(unsigned);
MEANS("reinterpret") long long __double_as_longlong(double);
MEANS("reinterpret") double __longlong_as_double(long long);
MEANS("compute") int __double2hiint(double), __double2loint(double);
MEANS("compute") double __hiloint2double(int, int);

#define EXTREME(name, test)                                                          \
    template <class A, class B> requires(__is_scalar(A) && __is_scalar(B))           \
    MEANS("integer " #name) constexpr auto name(A a, B b) -> decltype(a + b) { return test ? b : a; } \
    MEANS("integer " #name) unsigned u##name(unsigned, unsigned);
EXTREME(min, b < a) EXTREME(max, a < b)
#undef EXTREME
template <class T> requires(__is_arithmetic(T)) MEANS("integer abs") T abs(T);
MEANS("integer abs") long labs(long), llabs(long);
MEANS("integer mul24") int __mul24(int, int);
MEANS("integer mul24") unsigned __umul24(unsigned, unsigned);
MEANS("integer mul_hi") int __mulhi(int, int);
MEANS("integer mul_hi") unsigned __umulhi(unsigned, unsigned);
MEANS("integer mul_hi") uint64_t __umul64hi(uint64_t, uint64_t);
MEANS("integer popcount") int __popc(unsigned), __popcll(unsigned long long);
MEANS("integer clz") int __clz(int), __clzll(long long);
MEANS("integer ctz") int __trailing_zeros(long long);
inline int __ffsll(long long x) { return x ? __trailing_zeros(x) + 1 : 0; }
inline int __ffs(int x) { return __ffsll(x); }
MEANS("compute") unsigned __brev(unsigned), __byte_perm(unsigned, unsigned, unsigned),
    __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned), __fns(unsigned, unsigned, int),
    __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_r(unsigned, unsigned, unsigned),
    __vadd4(unsigned, unsigned), __vsub4(unsigned, unsigned), __vsubss4(unsigned, unsigned),
    __vcmpeq4(unsigned, unsigned), __vcmpne4(unsigned, unsigned), __vabsdiffu4(unsigned, unsigned);
template <class A, class B, class C> MEANS("compute") C __dp4a(A, B, C);
