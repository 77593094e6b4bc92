#include "support/files.h"

#include "support/allocator.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

typedef struct reading {
    const char *path;
    file_reader *read;
} reading;

static struct rlimit usual_file_limit;

scratch_path save_bytes(const char *name, const void *bytes, size_t size)
{
    scratch_path path = scratch(name);
    /* Some file systems flush a file that is rewritten in place. */
    remove(path.text);
    FILE *file = fopen(path.text, "wb");
    CHECK(file, "cannot create %s", path.text);
    size_t written = fwrite(bytes, 1, size, file);
    CHECK(fclose(file) == 0 && written == size, "cannot write %s", path.text);
    return path;
}

scratch_path save_text(const char *name, const char *text) { return save_bytes(name, text, strlen(text)); }

file_content load_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0, "cannot open %s", path);
    file_content content = {.size = (size_t)ftell(file)};
    content.bytes = calloc(content.size + 1, 1);
    rewind(file);
    CHECK(content.bytes && fread(content.bytes, 1, content.size, file) == content.size, "cannot read %s", path);
    fclose(file);
    return content;
}

void check_file_text(const char *path, const char *expected)
{
    file_content found = load_file(path);
    assert_string_equal(found.bytes, expected);
    free(found.bytes);
}

void impose_file_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual_file_limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual_file_limit.rlim_max});
}

scree_status lift_file_limit(scree_status passed_on)
{
    setrlimit(RLIMIT_FSIZE, &usual_file_limit);
    return passed_on;
}

static scree_status run_reading(scree_context *context, void *argument, scree_error *error)
{
    const reading *work = argument;
    return work->read(context, work->path, error);
}

void check_reading_with_allocations_failing(const char *path, file_reader *read)
{
    check_each_allocation_failing(run_reading, &(reading){path, read});
}

static bool is_accepted(const char *bytes, size_t size, file_reader *read)
{
    scratch_path path = save_bytes("damaged", bytes, size);
    test_allocator allocator = {0};
    scree_context *context = counted_context(&allocator);
    scree_error error = {SCREE_OK, ""};
    scree_status status = read(context, path.text, &error);
    scree_context_destroy(context);
    CHECK(status == error.status, "status %d, but the error says %d", status, error.status);
    CHECK(status == SCREE_OK || strstr(error.message, path.text), "no file is named in \"%s\"", error.message);
    CHECK(allocator.live_blocks == 0, "blocks leak after \"%s\"", error.message);
    return status == SCREE_OK;
}

size_t check_damage_is_survived(const char *path, file_reader *read)
{
    file_content file = load_file(path);
    CHECK(is_accepted(file.bytes, file.size, read), "%s is refused undamaged", path);
    size_t accepted_prefixes = 0;
    uint64_t seed = 1;
    for (size_t at = 0; at < file.size; at++) {
        accepted_prefixes += is_accepted(file.bytes, at, read);
        const char original = file.bytes[at];
        const char edits[] = {0, '\xff', ' ', '9', (char)(original ^ 1), (char)random_bits(&seed)};
        for (size_t i = 0; i < sizeof edits; i++) {
            file.bytes[at] = edits[i];
            is_accepted(file.bytes, file.size, read);
        }
        file.bytes[at] = original;
    }
    free(file.bytes);
    return accepted_prefixes;
}
