/* Opens, verifies, draws, cuts and trims any bytes as a .scree file. */
#include "fuzz/fuzz.h"

bool try_input(scree_context *context, const uint8_t *data, size_t size)
{
    return exercise_resealed(context, data, size) == FILE_VERIFIED;
}
