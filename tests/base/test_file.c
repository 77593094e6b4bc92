#include "base/file.h"
#include "support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Writes its first byte last, to show that the stream can seek. */
static scree_status produce_text(FILE *stream, const void *argument, scree_error *error)
{
    (void)error;
    const char *text = argument;
    fprintf(stream, "?%s", text + 1);
    fseek(stream, 0, SEEK_SET);
    fputc(text[0], stream);
    return SCREE_OK;
}

static scree_status produce_and_cancel(FILE *stream, const void *argument, scree_error *error)
{
    produce_text(stream, argument, error);
    return SCREE_ERROR_CANCELLED;
}

static scree_status produce_and_die(FILE *stream, const void *argument, scree_error *error)
{
    produce_text(stream, argument, error);
    raise(SIGKILL);
    return SCREE_OK;
}

static size_t count_files(void)
{
    DIR *folder = opendir(scratch("").text);
    CHECK(folder, "cannot list the scratch folder");
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    CHECK(lstat(path, &status) == 0, "%s is missing", path);
    return status.st_mode;
}

static void test_new_file_obeys_umask_and_old_file_keeps_its_mode(void **state)
{
    (void)state;
    scratch_path path = scratch("modes");
    size_t before = count_files();
    umask(027);
    CHECK_OK(file_write_whole(path.text, produce_text, "the first", &error));
    assert_int_equal(mode_of(path.text) & 0777, 0640);
    chmod(path.text, 0604);
    CHECK_OK(file_write_whole(path.text, produce_text, "second", &error));
    assert_int_equal(mode_of(path.text) & 0777, 0604);
    check_file_text(path.text, "second");
    assert_int_equal(count_files(), before + 1);
}

static void test_failed_producer_changes_nothing(void **state)
{
    (void)state;
    scratch_path path = save_text("kept", "old");
    size_t before = count_files();
    assert_int_equal(file_write_whole(path.text, produce_and_cancel, "new", NULL), SCREE_ERROR_CANCELLED);
    assert_int_equal(file_write_whole(scratch("absent").text, produce_and_cancel, "new", NULL), SCREE_ERROR_CANCELLED);
    check_file_text(path.text, "old");
    assert_int_equal(count_files(), before);
}

static void test_killed_writer_changes_nothing(void **state)
{
    (void)state;
    scratch_path path = save_text("kept", "old");
    size_t before = count_files();
    pid_t child = fork();
    if (child == 0) _exit(file_write_whole(path.text, produce_and_die, "new", NULL));
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status), "the writer was not killed");
    check_file_text(path.text, "old");

    int nameless = open(scratch("").text, O_WRONLY | O_TMPFILE, 0600);
    if (nameless < 0) return;
    close(nameless);
    assert_int_equal(count_files(), before);
}

static void test_running_out_of_room_changes_nothing(void **state)
{
    (void)state;
    scratch_path path = save_text("kept", "old");
    size_t before = count_files();
    CHECK_REFUSED(WITH_FILE_LIMIT(file_write_whole(path.text, produce_text, "too long", &error)), SCREE_ERROR_IO,
                  "kept: cannot write: File too large");
    check_file_text(path.text, "old");
    assert_int_equal(count_files(), before);
}

static void test_links_are_written_through(void **state)
{
    (void)state;
    scratch_path link = scratch("link"), target = scratch("target");
    CHECK(symlink("hop", link.text) == 0 && symlink(target.text, scratch("hop").text) == 0, "cannot link");
    const char *texts[] = {"made", "replaced"};
    for (int i = 0; i < 2; i++) {
        CHECK_OK(file_write_whole(link.text, produce_text, texts[i], &error));
        assert_true(S_ISLNK(mode_of(link.text)));
        check_file_text(target.text, texts[i]);
    }
}

static void test_pipe_is_fed_and_not_replaced(void **state)
{
    (void)state;
    scratch_path path = scratch("pipe");
    CHECK(mkfifo(path.text, 0600) == 0, "cannot make a pipe");
    input_file input;
    CHECK_REFUSED(input_open(&input, path.text, &error), SCREE_ERROR_IO, "is a pipe");

    int reader = open(path.text, O_RDONLY | O_NONBLOCK);
    assert_int_equal(file_write_whole(path.text, produce_and_cancel, "unsent", NULL), SCREE_ERROR_CANCELLED);
    CHECK_OK(file_write_whole(path.text, produce_text, "sent", &error));
    char received[16] = "";
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    close(reader);
    assert_string_equal(received, "sent");
    assert_true(S_ISFIFO(mode_of(path.text)));
}

static void test_bad_paths_are_explained(void **state)
{
    (void)state;
    CHECK_REFUSED(file_write_whole(scratch("no/file").text, produce_text, "x", &error), SCREE_ERROR_IO,
                  "no/file: cannot write: its folder does not exist");
    CHECK_REFUSED(file_write_whole(scratch("").text, produce_text, "x", &error), SCREE_ERROR_IO, "is a directory");
    CHECK_REFUSED(file_write_whole("", produce_text, "x", &error), SCREE_ERROR_ARGUMENT, "empty");
    CHECK(symlink("loop", scratch("loop").text) == 0, "cannot link");
    CHECK_REFUSED(file_write_whole(scratch("loop").text, produce_text, "x", &error), SCREE_ERROR_IO, "symbolic links");
    input_file input;
    CHECK_REFUSED(input_open(&input, scratch("absent").text, &error), SCREE_ERROR_IO, "absent: cannot open: No such");
    CHECK_REFUSED(input_open(&input, scratch("").text, &error), SCREE_ERROR_IO, "is a directory");
}

static void test_reads_are_exact(void **state)
{
    (void)state;
    scratch_path path = save_text("digits", "0123456789");
    input_file input;
    CHECK_OK(input_open(&input, path.text, &error));
    assert_int_equal(input.size, 10);
    char bytes[5] = "";
    CHECK_OK(input_read(&input, 6, bytes, 4, &error));
    assert_string_equal(bytes, "6789");
    CHECK_REFUSED(input_read(&input, 7, bytes, 4, &error), SCREE_ERROR_FORMAT, "at byte 7: needs 4 bytes but 3 remain");
    CHECK_REFUSED(input_read(&input, UINT64_MAX, bytes, 4, &error), SCREE_ERROR_FORMAT, "but 0 remain");
    input_close(&input);
}

static void test_extensions_ignore_case(void **state)
{
    (void)state;
    assert_true(path_has_extension("a.b/Scan.PLY", ".ply"));
    assert_false(path_has_extension("ply", ".ply"));
    assert_false(path_has_extension("scan.ply.gz", ".ply"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_new_file_obeys_umask_and_old_file_keeps_its_mode),
        cmocka_unit_test(test_failed_producer_changes_nothing),
        cmocka_unit_test(test_killed_writer_changes_nothing),
        cmocka_unit_test(test_running_out_of_room_changes_nothing),
        cmocka_unit_test(test_links_are_written_through),
        cmocka_unit_test(test_pipe_is_fed_and_not_replaced),
        cmocka_unit_test(test_bad_paths_are_explained),
        cmocka_unit_test(test_reads_are_exact),
        cmocka_unit_test(test_extensions_ignore_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
