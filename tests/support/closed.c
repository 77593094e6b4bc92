#include "support/closed.h"

static int compare_edges(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void check_closed(const scree_mesh *cut, const char *how, double amount)
{
    uint32_t *points = number_positions(cut), count = 3 * cut->triangle_count;
    uint64_t *forward = new_array(count, sizeof *forward), *backward = new_array(count, sizeof *backward);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint64_t from = points[cut->indices[corner]], to = points[cut->indices[corner / 3 * 3 + (corner + 1) % 3]];
        forward[corner] = from << 32 | to, backward[corner] = to << 32 | from;
    }
    qsort(forward, count, sizeof *forward, compare_edges);
    qsort(backward, count, sizeof *backward, compare_edges);
    CHECK(count > 0, "the cut by %s %g is empty", how, amount);
    for (uint32_t i = 0; i < count; i++)
        CHECK(forward[i] == backward[i], "the cut by %s %g, of %u triangles, is open", how, amount, count / 3);
    free(points);
    free(forward);
    free(backward);
}
