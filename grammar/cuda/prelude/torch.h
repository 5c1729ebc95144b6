// The outline of PyTorch's C++ interface, so that an extension's launches keep their types.

namespace c10 {
enum class ScalarType { Byte, Char, Short, Int, Long, Half, Float, Double, Bool, BFloat16 };
constexpr ScalarType kByte{0}, kUInt8{0}, kChar{1}, kInt8{1}, kInt{3}, kInt32{3}, kLong{4}, kInt64{4},
    kHalf{5}, kFloat16{5}, kFloat{6}, kFloat32{6}, kDouble{7}, kFloat64{7}, kBool{8}, kBFloat16{9};
enum DeviceType { kCPU, kCUDA };
enum class MemoryFormat { Contiguous, Preserve, ChannelsLast };
using std::optional;

#define UPDATE(Name, op) \
    Name &operator op##=(float other) { return *this = float(*this) op other; }
#define SMALL_FLOAT(Name, Bits)                    \
    struct Name {                                  \
        Bits x;                                    \
        Name() = default;                          \
        Name(float value) : x(value) {}            \
        operator float() const { return x; }       \
        UPDATE(Name, +) UPDATE(Name, -) UPDATE(Name, *) UPDATE(Name, /) \
    };
SMALL_FLOAT(Half, _Float16) SMALL_FLOAT(BFloat16, __bf16)
#undef SMALL_FLOAT
#undef UPDATE

typedef std::vector<int64_t> IntArrayRef, IntList;
struct TensorOptions {
    template <class... A> TensorOptions(A...);
    template <class... A> TensorOptions dtype(A...) const;
    template <class... A> TensorOptions device(A...) const;
};

namespace cuda {
struct CUDAStream { operator cudaStream_t() const; cudaStream_t stream() const; };
CUDAStream getCurrentCUDAStream(int = 0);
cudaDeviceProp *getCurrentDeviceProperties();
struct CUDAGuard { template <class... A> CUDAGuard(A...); };
typedef CUDAGuard OptionalCUDAGuard;
}
}

namespace at {
using namespace c10;
namespace cuda { using namespace c10::cuda; }
template <class T, bool IsCuda = true> using acc_type = std::conditional_t<sizeof(T) < 4, float, T>;
template <class T> using opmath_type = acc_type<T>;
template <class T> using numeric_limits = std::numeric_limits<T>;

template <class T> struct DefaultPtrTraits;
template <class T> struct RestrictPtrTraits;
template <class T, size_t Rank, class Index> struct __Slice {
    T *__data;
    const Index *__sizes, *__strides;
    Index size(int axis) const { return __sizes[axis]; }
    Index stride(int axis) const { return __strides[axis]; }
    T *data() const { return __data; }
    decltype(auto) operator[](Index at) const {
        if constexpr (Rank == 1) return __data[at * __strides[0]];
        else return __Slice<T, Rank - 1, Index>{__data + at * __strides[0], __sizes + 1, __strides + 1};
    }
};
template <class T, size_t Rank, template <class> class = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
    T *data_;
    Index sizes_[Rank], strides_[Rank];
    Index size(int axis) const { return sizes_[axis]; }
    Index stride(int axis) const { return strides_[axis]; }
    T *data() const { return data_; }
    decltype(auto) operator[](Index at) const { return __Slice<T, Rank, Index>{data_, sizes_, strides_}[at]; }
};
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, Rank, Traits, int32_t>;
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, Rank, Traits, int64_t>;

struct Tensor {
    template <class T = void> T *data_ptr() const;
    template <class T = void> T *mutable_data_ptr() const;
    template <class T = void> const T *const_data_ptr() const;
    template <class T> T *data() const;
    template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
    PackedTensorAccessor32<T, Rank, Traits> packed_accessor32() const;
    template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
    PackedTensorAccessor64<T, Rank, Traits> packed_accessor64() const;
    int64_t size(int64_t) const, stride(int64_t) const, numel() const, dim() const, ndimension() const,
        element_size() const, get_device() const, device() const;
    IntArrayRef sizes() const, strides() const;
    ScalarType scalar_type() const, dtype() const, type() const;
    TensorOptions options() const;
    bool defined() const, is_cuda() const, is_contiguous(MemoryFormat = {}) const;
    Tensor contiguous(MemoryFormat = {}) const, clone() const, view(IntArrayRef) const,
        reshape(IntArrayRef) const, permute(IntArrayRef) const, transpose(int64_t, int64_t) const;
};
typedef std::vector<Tensor> TensorList;

#define FACTORY(name)                                           \
    template <class... A> Tensor name(IntArrayRef, A...);       \
    template <class... A> Tensor name##_like(Tensor, A...);
FACTORY(empty) FACTORY(zeros) FACTORY(ones) FACTORY(full)
#undef FACTORY
}

namespace torch { using namespace at; }
namespace pybind11 { template <class T, int = 0> struct array_t { T *data() const; size_t size() const; }; }
