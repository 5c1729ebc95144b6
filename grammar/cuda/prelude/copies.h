// Asynchronous copies. Each thread starts its own, closes them into groups, and waits for those.

template <class T> MEANS("copy") void __start_copy(T *to, T value);
MEANS("commit") void __pipeline_commit();
MEANS("await") void __pipeline_wait_prior(size_t newest_groups);

// Thread `rank` of `threads` takes every piece of type T whose turn it is.
template <class T> void __copy_pieces(void *to, const void *from, size_t bytes, unsigned rank, unsigned threads) {
    for (size_t piece = rank; piece < bytes / sizeof(T); piece += threads)
        __start_copy((T *)to + piece, ((const T *)from)[piece]);
}

inline void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0) {
    if (bytes == 16) __start_copy((uint4 *)to, *(const uint4 *)from);
    else if (bytes == 8) __start_copy((uint2 *)to, *(const uint2 *)from);
    else __start_copy((unsigned *)to, *(const unsigned *)from);
}

namespace cuda {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
enum class pipeline_role { producer, consumer };

template <size_t Alignment> struct aligned_size_t {
    size_t value;
    explicit aligned_size_t(size_t bytes) : value(bytes) {}
    operator size_t() const { return value; }
};

// The widest piece that the size's stated alignment allows, or else the element.
template <class T, class Size> struct __piece { typedef T type; };
template <class Size> struct __piece<void, Size> { typedef char type; };
template <class T> struct __piece<T, aligned_size_t<4>> { typedef unsigned type; };
template <class T> struct __piece<T, aligned_size_t<8>> { typedef uint2 type; };
template <class T> struct __piece<T, aligned_size_t<16>> { typedef uint4 type; };

// Pipelines and barriers that several threads share keep their state in memory, and are not modelled.
template <thread_scope Scope, int Stages> struct pipeline_shared_state { size_t words[2 * Stages + 1]; };
template <thread_scope Scope> struct pipeline {
    void producer_acquire(), producer_commit(), consumer_wait(), consumer_release();
};
template <thread_scope Scope> struct barrier {
    typedef size_t arrival_token;
    size_t word;
    arrival_token arrive(ptrdiff_t = 1);
    void wait(arrival_token &&) const, arrive_and_wait(), arrive_and_drop();
    friend void init(barrier *, ptrdiff_t);
};
template <class Group, thread_scope Scope, int Stages, class... Role>
pipeline<Scope> make_pipeline(const Group &, pipeline_shared_state<Scope, Stages> *, Role...);
template <class... A> void memcpy_async(A &&...);

template <> struct pipeline<thread_scope_thread> {
    int __committed = 0;  // groups that have not been waited for
    void producer_acquire() {}
    void producer_commit() { __pipeline_commit(); __committed++; }
    void consumer_wait() { __committed -= __committed > 0; __pipeline_wait_prior(__committed); }
    void consumer_release() {}
};
inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <int Newest> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &pipe) {
    __pipeline_wait_prior(Newest);
    pipe.__committed = Newest;
}
template <class T, class From, class Size>
void memcpy_async(T *to, From *from, Size bytes, pipeline<thread_scope_thread> &) {
    __copy_pieces<typename __piece<T, Size>::type>(to, from, bytes, 0, 1);
}
}

namespace cooperative_groups {
template <class Group, class T, class Size> void memcpy_async(const Group &group, T *to, const T *from, Size bytes) {
    __copy_pieces<typename cuda::__piece<T, Size>::type>(to, from, bytes, group.thread_rank(), group.size());
    __pipeline_commit();
}
template <unsigned Newest, class Group> __device__ void wait_prior(const Group &group) {
    __pipeline_wait_prior(Newest);
    group.sync();
}
template <class Group> __device__ void wait(const Group &group) { wait_prior<0>(group); }
}
