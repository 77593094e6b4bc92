/* Up to 19 digits with a modest exponent take one exact operation and so one rounding (after Clinger, "How to Read
 * Floating Point Numbers Accurately"). The rest go to strtod, rewritten without a decimal point, the only thing that
 * a locale changes. */
#include "import/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { EXACT_DIGITS = 19, EXACT_POWER_OF_TEN = 22, EXACT_POWER_OF_FIVE = 27, MOST_DIGITS = 1100 };
enum { HUGE_EXPONENT = 100000, BITS_LOST_TO_FLOAT = DBL_MANT_DIG - FLT_MANT_DIG };

static const double powers_of_ten[EXACT_POWER_OF_TEN + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* The digits from `begin` to `end`, without the point, times ten to the `exponent`. */
typedef struct decimal {
    const char *begin, *end;
    uint64_t digits; /* Wraps beyond EXACT_DIGITS. */
    int exponent;
} decimal;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static inline const char *append_digits(const char *at, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; is_digit(*at); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

static inline const char *add_exponent(const char *at, int *exponent)
{
    if (*at != 'e' && *at != 'E') return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit)) return at;
    int size = 0;
    for (; is_digit(*digit); digit++)
        if (size < HUGE_EXPONENT) size = 10 * size + (*digit - '0');
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

static double convert_slowly(decimal number, number_rounding rounding)
{
    char text[MOST_DIGITS + 16];
    size_t length = 0;
    for (const char *at = number.begin; at < number.end; at++)
        if (*at != '.') text[length++] = *at;
    snprintf(text + length, sizeof text - length, "e%d", number.exponent);
    double value = strtod(text, NULL);
    if (rounding == FOR_DOUBLE) return value;
    float nearest = strtof(text, NULL);
    return (float)value == nearest ? value : nextafter(value, nearest);
}

/* digits / 10^places. The quotient by 5^places gets at least 63 bits, and the last records whether any are missing. */
static double divide_exactly(uint64_t digits, int places)
{
    uint64_t divisor = 1, square = 5;
    for (int rest = places; rest; rest >>= 1, square *= square)
        if (rest & 1) divisor *= square;
    int digits_shift = __builtin_clzll(digits), divisor_shift = __builtin_clzll(divisor);
    unsigned __int128 dividend = (unsigned __int128)(digits << digits_shift) << 63;
    divisor <<= divisor_shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (unsigned __int128)quotient * divisor != dividend;
    return ldexp((double)quotient, divisor_shift - digits_shift - 63 - places);
}

static bool lies_midway_between_floats(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & ((1u << BITS_LOST_TO_FLOAT) - 1)) == 1u << (BITS_LOST_TO_FLOAT - 1);
}

static bool digits_wrapped(decimal number)
{
    int count = 0;
    for (const char *at = number.begin; at < number.end; at++)
        count += *at != '.' && (count || *at != '0');
    return count > EXACT_DIGITS;
}

static inline double convert(decimal number, number_rounding rounding)
{
    if (number.end - number.begin > EXACT_DIGITS && digits_wrapped(number)) return convert_slowly(number, rounding);
    bool fits = number.digits <= UINT64_C(1) << DBL_MANT_DIG;
    if (fits && (number.exponent == 0 || number.digits == 0)) return (double)(int64_t)number.digits;

    double value;
    if (fits && abs(number.exponent) <= EXACT_POWER_OF_TEN) {
        double digits = (double)(int64_t)number.digits, scale = powers_of_ten[abs(number.exponent)];
        value = number.exponent < 0 ? digits / scale : digits * scale;
    } else if (number.exponent <= 0 && number.exponent >= -EXACT_POWER_OF_FIVE) {
        value = divide_exactly(number.digits, -number.exponent);
    } else {
        return convert_slowly(number, rounding);
    }
    return rounding == FOR_FLOAT && lies_midway_between_floats(value) ? convert_slowly(number, rounding) : value;
}

static const char *parse_non_finite(const char *text, double *value)
{
    static const struct {
        const char *spelling;
        double value;
    } words[] = {{"infinity", INFINITY}, {"inf", INFINITY}, {"nan(ind)", NAN}, {"nan(snan)", NAN}, {"nan", NAN},
                 {"1.#inf", INFINITY},   {"1.#qnan", NAN},  {"1.#snan", NAN},  {"1.#ind", NAN}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i].spelling);
        if (strncasecmp(text, words[i].spelling, length) != 0) continue;
        *value = words[i].value;
        return text + length + strspn(text + length, "0");
    }
    return NULL;
}

static inline const char *parse_magnitude(const char *text, number_rounding rounding, double *value)
{
    decimal number = {.begin = text};
    const char *point = append_digits(text, &number.digits);
    bool has_point = *point == '.';
    number.end = has_point ? append_digits(point + 1, &number.digits) : point;
    if (number.end == text + has_point || *number.end == '#') return parse_non_finite(text, value);
    if (number.end - text > MOST_DIGITS) return NULL;
    number.exponent = (int)(point + has_point - number.end);
    const char *end = add_exponent(number.end, &number.exponent);
    *value = convert(number, rounding);
    return end;
}

const char *number_parse(const char *text, number_rounding rounding, double *value)
{
    bool negative = *text == '-';
    double magnitude = 0;
    const char *end = parse_magnitude(text + (negative || *text == '+'), rounding, &magnitude);
    /* Signs are too random to branch on. */
    *value = copysign(magnitude, 0.5 - negative);
    return end;
}

const char *number_advice(const char *text, size_t length)
{
    return memchr(text, ',', length) ? "; write a decimal point, not a decimal comma, and part numbers with spaces"
                                     : "";
}
