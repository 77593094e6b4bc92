#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static scree_context *context;
    if (!context) context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    try_input(context, data, size);
    return 0;
}
