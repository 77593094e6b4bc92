/* The truth is the C library's strtod and strtof. */
#include "import/number.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void check_against_libc(const char *text)
{
    char *end;
    double expected = strtod(text, &end), found, for_float;
    CHECK(number_parse(text, FOR_DOUBLE, &found) == end, "%s: wrong end", text);
    CHECK(found == expected && !signbit(found) == !signbit(expected), "%s: %a is not %a", text, found, expected);
    number_parse(text, FOR_FLOAT, &for_float);
    CHECK((float)for_float == strtof(text, NULL), "%s: %a rounds to the wrong float", text, for_float);
}

static void test_edge_cases(void **state)
{
    (void)state;
    const char *texts = "0 -0 +1 .5 5. -.5e1 1E+2 1e 1e+ 1,5 1.2.3 007 0e999999999999 1e999999999999 1e-999999999999 "
                        "9007199254740993 18446744073709551616 9999999999999999999 1e22 1e23 4.9e-324 2e-324 7e-46 "
                        "1.7976931348623159e308 3.4028235677973366e38 16777217 16777217.0000000001 "
                        "0.000000000000000000000000000123 0.0000000000000000000000000000 inf -Infinity ";
    for (; *texts; texts = strchr(texts, ' ') + 1)
        check_against_libc(texts);
}

static void test_random_digits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200000; round++) {
        char text[64];
        uint32_t length = 2 + random_bits(&seed) % 22;
        for (uint32_t i = 0; i < length; i++)
            text[i] = (char)('0' + random_bits(&seed) % 10);
        text[random_bits(&seed) % length] = '.';
        snprintf(text + length, sizeof text - length, "%c%d", round % 2 ? 'e' : ' ',
                 (int)random_between(&seed, -45, 45));
        check_against_libc(text);
    }
}

static void test_near_ties_between_floats_and_between_doubles(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 50000; round++) {
        double value = ldexp(random_between(&seed, 1, 2), (int)random_between(&seed, -30, 62));
        long double tie = round % 2 ? ((long double)(float)value + nextafterf((float)value, 0)) / 2
                                    : ((long double)value + nextafter(value, 0)) / 2;
        char text[64];
        snprintf(text, sizeof text, "%.*Le", 14 + (int)(random_bits(&seed) % 8), tie);
        check_against_libc(text);
    }
}

static void test_microsoft_spellings_and_non_numbers(void **state)
{
    (void)state;
    double value;
    const char *nans[] = {"nan", "-NaN", "-nan(ind)", "1.#QNAN0", "-1.#IND00"}, *others[] = {"", "-", ".", "e5", "--1"};
    for (size_t i = 0; i < sizeof nans / sizeof *nans; i++)
        CHECK(number_parse(nans[i], FOR_FLOAT, &value) == strchr(nans[i], 0) && isnan(value), "%s", nans[i]);
    CHECK(number_parse("-1.#INF00", FOR_FLOAT, &value) && value == -INFINITY, "found %g", value);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        CHECK(!number_parse(others[i], FOR_FLOAT, &value), "%s", others[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_edge_cases),
        cmocka_unit_test(test_random_digits),
        cmocka_unit_test(test_near_ties_between_floats_and_between_doubles),
        cmocka_unit_test(test_microsoft_spellings_and_non_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
