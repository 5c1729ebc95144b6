// Ids, barriers, atomics, and the exchange of values within a warp.

constexpr int warpSize = WARP;
MEANS("local_id") extern const __device__ uint3 threadIdx;
MEANS("group_id") extern const __device__ uint3 blockIdx;
MEANS("local_size") extern const __device__ dim3 blockDim;
MEANS("num_groups") extern const __device__ dim3 gridDim;
MEANS("ask local_linear_id") unsigned __thread_rank();
MEANS("ask sub_group_local_id") unsigned __lane_id();

#if AMD
typedef unsigned long long __lane_mask;
MEANS("barrier group") void __syncthreads();  // For NVIDIA, clang declares it itself.
#else
typedef unsigned __lane_mask;
#endif
constexpr __lane_mask __all_lanes = ~0ull >> (64 - WARP);

MEANS("barrier sub_group") void __syncwarp();
MEANS("barrier lanes") void __syncwarp(__lane_mask);
MEANS("fence") void __threadfence(), __threadfence_block(), __threadfence_system();
MEANS("collective group reduce add") int __block_sum(int);
__device__ inline int __syncthreads_count(int test) { __syncthreads(); return __block_sum(test != 0); }
__device__ inline int __syncthreads_or(int test) { return __syncthreads_count(test) != 0; }
__device__ inline int __syncthreads_and(int test) { return __syncthreads_count(!test) == 0; }

// A shuffle stays within its run of `width` lanes. Whoever asks past it gets its own value.
template <class T> MEANS("shuffle index") T __from_lane(T, unsigned);
template <class T> T __shfl(T value, int source, int width = warpSize) {
    return __from_lane(value, __lane_id() / width * width + (unsigned)source % width);
}
template <class T> T __shfl_up(T value, unsigned by, int width = warpSize) {
    return __from_lane(value, __lane_id() - (__lane_id() % width >= by) * by);
}
template <class T> T __shfl_down(T value, unsigned by, int width = warpSize) {
    return __from_lane(value, __lane_id() + (__lane_id() % width + by < width) * by);
}
template <class T> T __shfl_xor(T value, int bits, int width = warpSize) {
    const unsigned other = __lane_id() ^ bits;
    return __from_lane(value, other / width > __lane_id() / width ? __lane_id() : other);
}
#define WITH_MASK(name)                                                                       \
    template <class T> T name##_sync(unsigned long long, T value, int by, int width = warpSize) { \
        return name(value, by, width);                                                        \
    }
WITH_MASK(__shfl) WITH_MASK(__shfl_up) WITH_MASK(__shfl_down) WITH_MASK(__shfl_xor)
#undef WITH_MASK

MEANS("collective sub_group ballot") __lane_mask __ballot(int);
// A warp may be split at any time, so its lanes need not agree on which of them are active.
MEANS("foreign") __lane_mask __activemask();
inline int __any(int test) { return __ballot(test) != 0; }
inline int __all(int test) { return __ballot(!test) == 0; }
inline __lane_mask __ballot_sync(__lane_mask lanes, int test) { return __ballot(test) & lanes; }
inline int __any_sync(__lane_mask lanes, int test) { return __ballot_sync(lanes, test) != 0; }
inline int __all_sync(__lane_mask lanes, int test) { return __ballot_sync(lanes, !test) == 0; }
template <class T> MEANS("foreign") __lane_mask __match_any_sync(__lane_mask, T);
template <class T> MEANS("foreign") __lane_mask __match_all_sync(__lane_mask, T, int *);
template <class T> MEANS("foreign") T __some_value(T);

#define REDUCTION(name)                                                          \
    template <class T> MEANS("collective sub_group reduce " #name) T __warp_##name(T); \
    template <class T> T __reduce_##name##_sync(__lane_mask lanes, T value) {    \
        return lanes == __all_lanes ? __warp_##name(value) : __some_value(value); \
    }
REDUCTION(add) REDUCTION(min) REDUCTION(max) REDUCTION(and) REDUCTION(or) REDUCTION(xor)
#undef REDUCTION

#define ATOMIC(name, op, ...) \
    template <class T> MEANS("atomic " op) T name(T *, __VA_ARGS__);          \
    template <class T> MEANS("atomic " op) T name##_block(T *, __VA_ARGS__);  \
    template <class T> MEANS("atomic " op) T name##_system(T *, __VA_ARGS__);
#define VALUE typename __given<T>::type
ATOMIC(atomicAdd, "add", VALUE) ATOMIC(atomicSub, "sub", VALUE) ATOMIC(atomicExch, "exchange", VALUE)
ATOMIC(atomicMin, "min", VALUE) ATOMIC(atomicMax, "max", VALUE) ATOMIC(unsafeAtomicAdd, "add", VALUE)
ATOMIC(atomicInc, "increment", VALUE) ATOMIC(atomicDec, "decrement", VALUE)
ATOMIC(atomicAnd, "and", VALUE) ATOMIC(atomicOr, "or", VALUE) ATOMIC(atomicXor, "xor", VALUE)
ATOMIC(atomicCAS, "compare", VALUE, VALUE)
#undef ATOMIC

// Loads and stores with a hint for the caches.
#define LOAD(name) template <class T> T name(const T *from) { return *from; }
#define STORE(name) template <class T> void name(T *to, VALUE value) { *to = value; }
LOAD(__ldg) LOAD(__ldca) LOAD(__ldcg) LOAD(__ldcs) LOAD(__ldlu) LOAD(__ldcv)
STORE(__stwb) STORE(__stcg) STORE(__stcs) STORE(__stwt)
#undef LOAD
#undef STORE
#undef VALUE

MEANS("local_address") size_t __cvta_generic_to_shared(const void *);
