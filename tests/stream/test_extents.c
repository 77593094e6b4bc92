/* The list of vacant stretches, against a flag for each word. */
#include "stream/extents.h"
#include "support/testing.h"

#include <string.h>

enum { WORDS = 400, SLOTS = 30 };

static uint32_t first_fit(const bool *vacant, uint32_t count)
{
    for (uint32_t word = 0, run = 0; word < WORDS; word++)
        if ((run = vacant[word] ? run + 1 : 0) == count) return word + 1 - count;
    return 0;
}

static void takes_the_first_fit_and_joins_what_comes_back(void **state)
{
    (void)state;
    extent room[SLOTS + 1], held[SLOTS] = {0};
    extent_list list = {room, 0, SLOTS + 1};
    bool vacant[WORDS] = {false};
    extents_give(&list, (extent){1, WORDS - 1});
    memset(vacant + 1, true, WORDS - 1);
    uint32_t refusals = 0;
    for (uint64_t step = 0, seed = 1; step < 20000; step++) {
        extent *own = &held[random_bits(&seed) % SLOTS];
        if (own->first) {
            extents_give(&list, *own);
            memset(vacant + own->first, true, own->count);
            own->first = 0;
            continue;
        }
        own->count = 1 + random_bits(&seed) % 50;
        own->first = extents_take(&list, own->count);
        assert_int_equal(own->first, first_fit(vacant, own->count));
        if (own->first) memset(vacant + own->first, false, own->count);
        refusals += !own->first;
    }
    for (int slot = 0; slot < SLOTS; slot++)
        if (held[slot].first) extents_give(&list, held[slot]);
    assert_true(refusals > 100 && list.count == 1 && room->first == 1 && room->count == WORDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(takes_the_first_fit_and_joins_what_comes_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
