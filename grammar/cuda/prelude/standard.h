// The parts of C++'s library that device code uses, and the outline of some that launches do.

namespace std {
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t, ::memcpy, ::memset, ::printf, ::exit;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::abs, ::fabs, ::sqrt, ::exp, ::exp2, ::expm1, ::log, ::log2, ::log1p, ::pow, ::erf, ::fma;
using ::sin, ::cos, ::tanh, ::floor, ::ceil, ::round, ::fmin, ::fmax, ::isnan, ::isinf, ::isfinite;
typedef decltype(nullptr) nullptr_t;

template <class T, T Value> struct integral_constant {
    typedef T value_type;
    typedef integral_constant type;
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
    constexpr T operator()() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

#define TEST(name)                                                       \
    template <class... T> struct name : bool_constant<__##name(T...)> {}; \
    template <class... T> constexpr bool name##_v = __##name(T...);
#define TEST_OF_ONE(name)                                             \
    template <class T> struct name : bool_constant<__##name(T)> {};   \
    template <class T> constexpr bool name##_v = __##name(T);
#define TEST_OF_TWO(name)                                                       \
    template <class A, class B> struct name : bool_constant<__##name(A, B)> {}; \
    template <class A, class B> constexpr bool name##_v = __##name(A, B);
#define CHANGE(name, builtin)                                     \
    template <class T> struct name { typedef builtin(T) type; };  \
    template <class T> using name##_t = typename name<T>::type;
TEST_OF_TWO(is_same) TEST_OF_TWO(is_base_of) TEST_OF_TWO(is_convertible) TEST(is_constructible)
TEST_OF_ONE(is_integral) TEST_OF_ONE(is_floating_point) TEST_OF_ONE(is_arithmetic)
TEST_OF_ONE(is_signed) TEST_OF_ONE(is_unsigned) TEST_OF_ONE(is_pointer) TEST_OF_ONE(is_void)
TEST_OF_ONE(is_enum) TEST_OF_ONE(is_const) TEST_OF_ONE(is_trivially_copyable)
CHANGE(remove_cv, __remove_cv) CHANGE(remove_const, __remove_const) CHANGE(decay, __decay)
CHANGE(remove_reference, __remove_reference_t) CHANGE(remove_pointer, __remove_pointer)
CHANGE(remove_cvref, __remove_cvref) CHANGE(make_unsigned, __make_unsigned)
CHANGE(make_signed, __make_signed) CHANGE(underlying_type, __underlying_type)
#undef TEST
#undef TEST_OF_ONE
#undef TEST_OF_TWO
#undef CHANGE

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class...> using void_t = void;
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool Holds, class T = void> using enable_if_t = typename enable_if<Holds, T>::type;
template <bool, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool Holds, class A, class B> using conditional_t = typename conditional<Holds, A, B>::type;
template <size_t Size, size_t Alignment = 16> struct aligned_storage {
    struct alignas(Alignment) type { unsigned char bytes[Size]; };
};

template <class T, T... Values> struct integer_sequence {};
template <class T, T Count> using make_integer_sequence = __make_integer_seq<integer_sequence, T, Count>;
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;

template <class T> T &&declval();
template <class T> constexpr T &&forward(remove_reference_t<T> &x) { return static_cast<T &&>(x); }
template <class T> constexpr T &&forward(remove_reference_t<T> &&x) { return static_cast<T &&>(x); }
template <class T> constexpr remove_reference_t<T> &&move(T &&x) {
    return static_cast<remove_reference_t<T> &&>(x);
}
template <class T> constexpr void swap(T &a, T &b) { T old = a; a = b; b = old; }
template <class T> MEANS("integer min") constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> MEANS("integer max") constexpr T max(T a, T b) { return a < b ? b : a; }
template <class T> constexpr T clamp(T x, T low, T high) { return min(max(x, low), high); }
template <class To, class From> MEANS("reinterpret") To bit_cast(From);

template <class T = void> struct plus { constexpr T operator()(T a, T b) const { return a + b; } };
template <class T = void> struct less { constexpr bool operator()(T a, T b) const { return a < b; } };
template <> struct plus<void> {
    template <class A, class B> constexpr auto operator()(A a, B b) const { return a + b; }
};

template <class T> struct numeric_limits {
    static constexpr bool is_integer = __is_integral(T), is_signed = __is_signed(T);
    static constexpr int digits = 8 * sizeof(T) - is_signed;
    static constexpr T max() {
        if constexpr (is_integer) return T(~0ull >> (64 - digits));
        else return T(sizeof(T) == 2 ? 65504. : sizeof(T) == 4 ? 3.402823466e38 : 1.797693134862315e308);
    }
    static constexpr T lowest() { return is_integer ? T(is_signed ? -max() - 1 : 0) : T(-max()); }
    static constexpr T min() { return is_integer ? lowest() : T(1.175494351e-38); }
    static constexpr T epsilon() { return T(sizeof(T) == 8 ? 2.220446049250313e-16 : 1.192092896e-7); }
    static constexpr T infinity() { return is_integer ? T() : T(__builtin_inff()); }
    static constexpr T quiet_NaN() { return T(__builtin_nanf("")); }
};

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return {a, b}; }

template <class T, size_t Count> struct array {
    typedef T value_type;
    T elements[Count];
    constexpr T &operator[](size_t at) { return elements[at]; }
    constexpr const T &operator[](size_t at) const { return elements[at]; }
    constexpr T *data() { return elements; }
    constexpr const T *data() const { return elements; }
    constexpr size_t size() const { return Count; }
};
template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;
template <class Sized> constexpr size_t size(const Sized &sized) { return sized.size(); }
namespace ranges { using std::size; }

// The host's containers. A member of unknown type would cost its class, and each call that is handed one.
template <class T, class = void> struct unique_ptr { T *get() const, *operator->() const, &operator*() const; };
template <class T> using shared_ptr = unique_ptr<T>;
template <class Key, class T, class...> struct map { T &operator[](const Key &); };
template <class Key, class T, class...> using unordered_map = map<Key, T>;
template <class T, class = void> struct vector {
    template <class... A> vector(A &&...);
    T &operator[](size_t) const;
    T *data() const, *begin() const, *end() const;
    size_t size() const;
    bool empty() const;
    void push_back(T), resize(size_t), reserve(size_t), clear();
};
template <class T> using span = vector<T>;
struct string : vector<char> { using vector::vector; const char *c_str() const; };
template <class T> struct optional {
    template <class... A> optional(A &&...);
    bool has_value() const;
    explicit operator bool() const;
    T &value() const, &operator*() const, *operator->() const;
};
template <class... T> struct tuple { template <class... A> tuple(A &&...); };
template <class A, class B> struct tuple<A, B> { A first; B second; };
template <class A, class B, class C> struct tuple<A, B, C> { A first; B second; C third; };
template <class... T> tuple<T...> make_tuple(T...);
template <class Iterator> Iterator min_element(Iterator, Iterator);
template <class Iterator> Iterator max_element(Iterator, Iterator);
struct milli;
namespace chrono { template <class T, class Unit = void> struct duration { T ticks; T count() const; }; }
struct ostream { template <class T> ostream &operator<<(const T &); };
extern ostream cout, cerr;
constexpr char endl = '\n';
}

namespace cuda { namespace std { using namespace ::std; } }
