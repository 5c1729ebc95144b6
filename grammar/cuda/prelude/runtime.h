// The little of the runtime that launches need to keep their place, and textures.

typedef struct CUstream_st *cudaStream_t, *hipStream_t;
typedef struct CUevent_st *cudaEvent_t, *hipEvent_t;
typedef struct cublasContext *cublasHandle_t, *hipblasHandle_t;
enum cudaError { cudaSuccess, hipSuccess = 0 };
typedef cudaError cudaError_t, hipError_t;
constexpr cudaStream_t hipStreamDefault = nullptr, cudaStreamPerThread = nullptr;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
    int maxThreadsDim[3], maxGridSize[3];
};
typedef cudaDeviceProp hipDeviceProp_t;

enum { cudaLaunchAttributeProgrammaticStreamSerialization, cudaLaunchAttributeClusterDimension,
       cudaLaunchAttributeCooperative };
struct cudaLaunchAttribute {
    int id;
    struct { int programmaticStreamSerializationAllowed, cooperative; uint3 clusterDim; } val;
};
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

// clang turns `<<< >>>` into a call of one of these.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" int hipConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" void *cudaGetParameterBuffer(size_t, size_t);
extern "C" cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned, cudaStream_t);

// An undeclared function in a template would cost the whole instance, and its launches.
#define CALL(name) \
    template <class... A> cudaError_t cuda##name(A &&...); \
    template <class... A> cudaError_t hip##name(A &&...);
CALL(Malloc) CALL(Free) CALL(Memcpy) CALL(MemcpyAsync) CALL(Memset) CALL(MemsetAsync)
CALL(FuncSetAttribute) CALL(GetLastError) CALL(PeekAtLastError) CALL(DeviceSynchronize)
CALL(EventCreate) CALL(EventRecord) CALL(EventSynchronize) CALL(EventElapsedTime) CALL(EventDestroy)
CALL(OccupancyMaxActiveBlocksPerMultiprocessor) CALL(LaunchKernelEx) CALL(GetDevice) CALL(GetDeviceProperties)
#undef CALL
const char *cudaGetErrorString(cudaError_t), *hipGetErrorString(cudaError_t);
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
                      hipMemcpyHostToDevice = 0, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
enum { cudaFuncAttributeMaxDynamicSharedMemorySize, hipFuncAttributeMaxDynamicSharedMemorySize };

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, hipTextureObject_t;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };
template <class T, int Rank = 1, int Mode = 0>
struct __attribute__((device_builtin_texture_type)) texture { int normalized, filterMode; };

#define TEXTURE(name)                                                                  \
    template <class T, class... A> MEANS("input") T name(cudaTextureObject_t, A...);   \
    template <class T, int Rank, int Mode, class... A> MEANS("input") T name(texture<T, Rank, Mode>, A...);
TEXTURE(tex1D) TEXTURE(tex1Dfetch) TEXTURE(tex2D) TEXTURE(tex3D) TEXTURE(tex2DLayered) TEXTURE(tex2DLod)
#undef TEXTURE
template <class... A> MEANS("output") void surf2Dwrite(A...);
template <class... A> MEANS("output") void surf3Dwrite(A...);

struct curandState { unsigned words[12]; };
typedef curandState curandState_t, curandStatePhilox4_32_10_t;
MEANS("foreign") void curand_init(uint64_t, uint64_t, uint64_t, curandState *);
MEANS("foreign") unsigned curand(curandState *);
MEANS("foreign") float curand_uniform(curandState *), curand_normal(curandState *);
MEANS("foreign") float4 curand_uniform4(curandState *);
