/* Writes the content of a gzipped file to standard output, on a machine that may have no gzip. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

int main(int argc, char **argv)
{
    gzFile file = argc == 2 ? gzopen(argv[1], "rb") : NULL;
    char block[1 << 16];
    int bytes = -1;
    while (file && (bytes = gzread(file, block, sizeof block)) > 0)
        fwrite(block, 1, (size_t)bytes, stdout);
    if (gzclose(file) == Z_OK && bytes == 0 && fflush(stdout) == 0 && !ferror(stdout)) return EXIT_SUCCESS;
    fprintf(stderr, "expand: cannot expand %s\n", argc == 2 ? argv[1] : "anything but one file");
    return EXIT_FAILURE;
}
