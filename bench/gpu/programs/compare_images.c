/* Prints the percentage of samples that differ by more than a share of their value, between two float32 .npy files
 * that scree wrote. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SAMPLES = 4096, LONGEST_HEADER = 256 };

/* A header ends at its first line feed. It gives the type and the shape, which must match. */
static bool skip_equal_headers(FILE *files[2])
{
    char headers[2][LONGEST_HEADER] = {""};
    return fgets(headers[0], LONGEST_HEADER, files[0]) && fgets(headers[1], LONGEST_HEADER, files[1]) &&
           memcmp(headers[0], headers[1], LONGEST_HEADER) == 0;
}

static bool print_difference(FILE *files[2], float tolerance)
{
    float ours[BLOCK_SAMPLES], theirs[BLOCK_SAMPLES];
    size_t total = 0, different = 0;
    for (size_t count; (count = fread(ours, sizeof *ours, BLOCK_SAMPLES, files[0])) > 0; total += count) {
        if (fread(theirs, sizeof *theirs, count, files[1]) != count) return false;
        /* Written so that a NaN counts as different. */
        for (size_t i = 0; i < count; i++)
            different += !(fabsf(ours[i] - theirs[i]) <= tolerance * fabsf(ours[i]));
    }
    return total > 0 && printf("%.3f\n", 100 * (double)different / (double)total) > 0;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: compare_images EXPECTED.npy FOUND.npy TOLERANCE\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *files[2] = {fopen(argv[1], "rb"), fopen(argv[2], "rb")};
    bool compared = files[0] && files[1] && skip_equal_headers(files) && print_difference(files, strtof(argv[3], NULL));
    for (int i = 0; i < 2; i++)
        if (files[i]) fclose(files[i]);
    if (!compared) fprintf(stderr, "compare_images: %s and %s are not two images of one size\n", argv[1], argv[2]);
    return compared ? EXIT_SUCCESS : EXIT_FAILURE;
}
