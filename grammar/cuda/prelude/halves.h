// The 16-bit types are clang's own, so operators and conversions need no declarations.

typedef _Float16 __half, half;
typedef __bf16 __nv_bfloat16, nv_bfloat16, __hip_bfloat16, hip_bfloat16;

#define PAIR_OPERATOR(H2, op, name)                                               \
    inline H2 operator op(H2 a, H2 b) { return {a.x op b.x, a.y op b.y}; }        \
    inline H2 &operator op##=(H2 &a, H2 b) { return a = a op b; }                 \
    inline H2 __h##name##2(H2 a, H2 b) { return a op b; }                         \
    inline decltype(H2::x) __h##name(decltype(H2::x) a, decltype(H2::x) b) { return a op b; }
#define FUNCTION(H, H2, name, op)           \
    MEANS("compute " #op) H h##name(H);     \
    inline H2 h2##name(H2 a) { return {h##name(a.x), h##name(a.y)}; }

#define HALVES(H, H2, name)                                                               \
    struct __align__(4) H2 { H x, y; };                                                   \
    PAIR_OPERATOR(H2, +, add) PAIR_OPERATOR(H2, -, sub)                                   \
    PAIR_OPERATOR(H2, *, mul) PAIR_OPERATOR(H2, /, div)                                   \
    FUNCTION(H, H2, exp, exp) FUNCTION(H, H2, exp2, exp2) FUNCTION(H, H2, log, log)       \
    FUNCTION(H, H2, sqrt, sqrt) FUNCTION(H, H2, rsqrt, rsqrt) FUNCTION(H, H2, rcp, recip) \
    MEANS("compute fabs") H __habs(H);                                                    \
    MEANS("compute fmax") H __hmax(H, H);                                                 \
    MEANS("compute fmin") H __hmin(H, H);                                                 \
    MEANS("compute fma") H __hfma(H, H, H);                                               \
    MEANS("compute isnan") bool __hisnan(H);                                              \
    MEANS("compute isinf") int __hisinf(H);                                               \
    inline H __hneg(H a) { return -a; }                                                   \
    inline bool __heq(H a, H b) { return a == b; }                                        \
    inline bool __hlt(H a, H b) { return a < b; }                                         \
    inline bool __hgt(H a, H b) { return a > b; }                                         \
    inline bool __hle(H a, H b) { return a <= b; }                                        \
    inline bool __hge(H a, H b) { return a >= b; }                                        \
    inline H2 operator-(H2 a) { return {-a.x, -a.y}; }                                    \
    inline H2 __hneg2(H2 a) { return -a; }                                                \
    inline H2 __habs2(H2 a) { return {__habs(a.x), __habs(a.y)}; }                        \
    inline H2 __hmax2(H2 a, H2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }        \
    inline H2 __hmin2(H2 a, H2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }        \
    inline H2 __hfma2(H2 a, H2 b, H2 c) { return a * b + c; }                             \
    MEANS("compute") unsigned __hgt2_mask(H2, H2);                                        \
    MEANS("first") H __float2##name(float), __float2##name##_rn(float),                   \
        __float2##name##_rz(float), __double2##name(double), __int2##name##_rn(int),      \
        __uint2##name##_rn(unsigned);                                                     \
    MEANS("first") float __##name##2float(H);                                             \
    MEANS("convert rte") int __##name##2int_rn(H);                                        \
    MEANS("reinterpret") H __ushort_as_##name(unsigned short), __short_as_##name(short);  \
    MEANS("reinterpret") unsigned short __##name##_as_ushort(H);                          \
    MEANS("reinterpret") short __##name##_as_short(H);                                    \
    inline H __low2##name(H2 a) { return a.x; }                                           \
    inline H __high2##name(H2 a) { return a.y; }                                          \
    inline float __low2float(H2 a) { return a.x; }                                        \
    inline float __high2float(H2 a) { return a.y; }                                       \
    inline float2 __##name##22float2(H2 a) { return {a.x, a.y}; }                         \
    inline H2 make_##name##2(H x, H y) { return {x, y}; }                                 \
    inline H2 __halves2##name##2(H x, H y) { return {x, y}; }                             \
    inline H2 __##name##2##name##2(H x) { return {x, x}; }                                \
    inline H2 __low2##name##2(H2 a) { return {a.x, a.x}; }                                \
    inline H2 __high2##name##2(H2 a) { return {a.y, a.y}; }                               \
    inline H2 __lows2##name##2(H2 a, H2 b) { return {a.x, b.x}; }                         \
    inline H2 __highs2##name##2(H2 a, H2 b) { return {a.y, b.y}; }                        \
    inline H2 __lowhigh2highlow(H2 a) { return {a.y, a.x}; }                              \
    inline H2 __float2##name##2_rn(float x) { return {(H)x, (H)x}; }                      \
    inline H2 __floats2##name##2_rn(float x, float y) { return {(H)x, (H)y}; }            \
    inline H2 __float22##name##2_rn(float2 a) { return {(H)a.x, (H)a.y}; }

HALVES(__half, __half2, half)
HALVES(__nv_bfloat16, __nv_bfloat162, bfloat16)
#undef HALVES
#undef FUNCTION
#undef PAIR_OPERATOR

typedef __half2 half2;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;

#define QUARTER(Name)                                          \
    struct Name {                                              \
        unsigned char __x;                                     \
        Name() = default;                                      \
        explicit Name(float value) : __x(__narrowed(value)) {} \
        explicit operator float() const { return __widened(__x); } \
    };
MEANS("compute") unsigned char __narrowed(float);
MEANS("compute") float __widened(unsigned char);
MEANS("compute") __nv_bfloat16 __nv_cvt_e8m0_to_bf16raw(unsigned char);
QUARTER(__nv_fp8_e4m3) QUARTER(__nv_fp8_e5m2)
#undef QUARTER
