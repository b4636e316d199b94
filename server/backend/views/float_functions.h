/* Gives the values of MAP_FUNCTIONS for real and complex numbers of one precision. map.h includes
 * this file twice, so it has no guard. REAL is float or double, and F(name) adds an f to the name
 * for floats, as in the C library.
 *
 * Infinities, NaNs and signed zeros follow the Python array API standard, which follows Annex G of
 * C99. Where it is silent, they follow NumPy. */

ALWAYS_INLINE F(pair) F(make_pair)(REAL re, REAL im)
{
    const F(pair) made = {re, im};
    return made;
}

#define PAIR(re, im) F(make_pair)(re, im)
#define TRUTH(condition) PAIR((condition) ? 1 : 0, 0)

/* COMPLEX applies a function of the platform's library. Thrust's are ports of FreeBSD's. */
#ifdef __CUDACC__
ALWAYS_INLINE F(pair) F(from_native)(thrust::complex<REAL> z)
{
    return PAIR(z.real(), z.imag());
}
#define COMPLEX(name, z) F(from_native)(thrust::name(thrust::complex<REAL>((z).re, (z).im)))
#else
ALWAYS_INLINE F(pair) F(from_native)(REAL _Complex z)
{
    return PAIR(F(creal)(z), F(cimag)(z));
}
#define COMPLEX(name, z) F(from_native)(F(c##name)(__builtin_complex((z).re, (z).im)))
#endif

ALWAYS_INLINE REAL F(sign_of)(REAL x)
{
    return x == 0 ? 0 : isnan(x) ? x : F(copysign)((REAL)1, x);
}

/* The remainder has the sign of the divisor, as in Python. */
ALWAYS_INLINE REAL F(floor_remainder)(REAL x, REAL y)
{
    const REAL rest = F(fmod)(x, y);
    return rest == 0 ? F(copysign)((REAL)0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

/* floor(x / y) could be 1 too large, as the division rounds: 1 // 0.1 is 9. */
ALWAYS_INLINE REAL F(floor_quotient)(REAL x, REAL y)
{
    if (y == 0 || !isfinite(x) || !isfinite(y))
        return x / y;
    const REAL rest = F(fmod)(x, y);
    const REAL whole = F(rint)((x - rest) / y) - (REAL)(rest != 0 && (rest < 0) != (y < 0));
    return whole == 0 ? F(copysign)((REAL)0, x / y) : whole;
}

ALWAYS_INLINE REAL F(log_of_sum)(REAL x, REAL y)
{
    if (x == y)
        return x + (REAL)M_LN2;
    return (x > y ? x : y) + F(log1p)(F(exp)(-F(fabs)(x - y)));
}

ALWAYS_INLINE F(pair) F(complex_times)(F(pair) x, F(pair) y)
{
    return PAIR(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
}

/* This is Smith's method, which does not square the divisor, and so seldom overflows. */
ALWAYS_INLINE F(pair) F(complex_divide)(F(pair) x, F(pair) y)
{
    if (y.re == 0 && y.im == 0)
        return PAIR(x.re / F(fabs)(y.re), x.im / F(fabs)(y.re));
    if (F(fabs)(y.re) >= F(fabs)(y.im)) {
        const REAL ratio = y.im / y.re, size = y.re + y.im * ratio;
        return PAIR((x.re + x.im * ratio) / size, (x.im - x.re * ratio) / size);
    }
    const REAL ratio = y.re / y.im, size = y.im + y.re * ratio;
    return PAIR((x.re * ratio + x.im) / size, (x.im * ratio - x.re) / size);
}

ALWAYS_INLINE F(pair) F(complex_sign)(F(pair) x)
{
    if (!isfinite(x.re) || !isfinite(x.im))
        return PAIR(NAN, NAN);
    const REAL largest = F(fmax)(F(fabs)(x.re), F(fabs)(x.im));
    if (largest == 0)
        return PAIR(0, 0);
    const REAL re = x.re / largest, im = x.im / largest, size = F(sqrt)(re * re + im * im);
    return PAIR(re / size, im / size);
}

/* Thrust's functions give two NaNs in the cases that these three take themselves. */
ALWAYS_INLINE F(pair) F(complex_log)(F(pair) x)
{
    return isinf(x.re) || isinf(x.im) ? PAIR(INFINITY, F(atan2)(x.im, x.re)) : COMPLEX(log, x);
}

ALWAYS_INLINE F(pair) F(complex_tanh)(F(pair) x)
{
    return x.re == 0 && !isfinite(x.im) ? PAIR(x.re, NAN) : COMPLEX(tanh, x);
}

ALWAYS_INLINE F(pair) F(complex_tan)(F(pair) x)
{
    return x.im == 0 && !isfinite(x.re) ? PAIR(NAN, x.im) : COMPLEX(tan, x);
}

ALWAYS_INLINE F(pair) F(complex_expm1)(F(pair) x)
{
    if (F(fabs)(x.re) < 1 && isfinite(x.im)) {
        const REAL half_sine = F(sin)(x.im / 2);
        return PAIR(F(expm1)(x.re + 0) * F(cos)(x.im) - 2 * half_sine * half_sine,
                    F(exp)(x.re) * F(sin)(x.im));
    }
    if (x.re == -INFINITY)
        return PAIR(-1, isnan(x.im) ? 0 : F(copysign)((REAL)0, x.im));
    const F(pair) power = COMPLEX(exp, x);
    return PAIR(power.re - 1, power.im);
}

ALWAYS_INLINE F(pair) F(complex_log1p)(F(pair) x)
{
    if (2 * F(fabs)(x.re) < 1 && 2 * F(fabs)(x.im) < 1)
        return PAIR(F(log1p)(x.re * (2 + x.re) + x.im * x.im) / 2, F(atan2)(x.im, 1 + x.re));
    x.re += 1;
    return F(complex_log)(x);
}

ALWAYS_INLINE F(pair) F(complex_log_times)(F(pair) x, REAL factor)
{
    const F(pair) natural = F(complex_log)(x);
    return PAIR(natural.re * factor, natural.im * factor);
}

/* Small whole exponents multiply, so that the square of 2i is exactly -4. */
ALWAYS_INLINE F(pair) F(complex_power)(F(pair) x, F(pair) y)
{
    if (y.re == 0 && y.im == 0)
        return PAIR(1, 0);
    if (x.re == 0 && x.im == 0)
        return y.re > 0 ? PAIR(0, 0) : PAIR(NAN, NAN);
    if (y.im != 0 || !(F(fabs)(y.re) < 100) || y.re != F(rint)(y.re)) {
        const F(pair) exponent = F(complex_times)(y, F(complex_log)(x));
        return COMPLEX(exp, exponent);
    }
    const int count = (int)F(fabs)(y.re);
    F(pair) power = x;
    for (int bit = 5; bit >= 0; bit--) {
        if (count >> bit > 1)
            power = F(complex_times)(power, power);
        if (count >> bit > 1 && (count >> bit & 1))
            power = F(complex_times)(power, x);
    }
    return y.re < 0 ? F(complex_divide)(PAIR(1, 0), power) : power;
}

#define NONE result
#define AS_REAL_CASE(name, word, traits, of_integers, of_reals, ...) \
    FUNCTION_CASE(name, traits, (REAL)(of_reals))
#define AS_COMPLEX_CASE(name, word, traits, of_integers, of_reals, of_complex) \
    FUNCTION_CASE(name, traits, of_complex)

ALWAYS_INLINE REAL F(real_function)(map_function function, bool is_costly, REAL x, REAL y)
{
    REAL result = 0;
    switch (function) {
        MAP_FUNCTIONS(AS_REAL_CASE) // NOLINT(bugprone-branch-clone): many values are alike
    }
    return result;
}

ALWAYS_INLINE F(pair)
    F(complex_function)(map_function function, bool is_costly, F(pair) x, F(pair) y)
{
    F(pair) result = {0, 0};
    switch (function) {
        MAP_FUNCTIONS(AS_COMPLEX_CASE) // NOLINT(bugprone-branch-clone): likewise
    }
    return result;
}

#undef NONE
#undef REAL
#undef F
