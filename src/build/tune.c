#include <stdlib.h>
float tune[8] = {0.3f, 0.12f, 1, 1, 1, 1, 1, 1};
__attribute__((constructor)) static void tune_init(void)
{
    for (int i = 0; i < 8; i++) {
        char n[3] = {'T', (char)('0' + i), 0};
        if (getenv(n)) tune[i] = (float)atof(getenv(n));
    }
}
