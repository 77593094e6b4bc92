/* Files whose content is wrong though their checksums are right: each is refused by name, or is safe to use. The
 * sanitizers judge safety. */
#include "format/asset.h"
#include "support/studio.h"

/* A file of one page, taken apart. */
typedef struct draft {
    file_header header;
    int32_t *tables, *page;
    size_t table_words, page_words;
} draft;

typedef struct bench {
    scree_context *context;
    model source;
    page_codec *codecs;
    draft parts;
    uint64_t seed;
    uint32_t refused, used;
} bench;

static int set_up(void **state)
{
    bench *own = *state = new_array(1, sizeof *own);
    own->context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    own->source = model_build(own->context, with_materials(with_random_colors(shape_ball(6, 0.1)), 3, 7));
    own->codecs = page_codecs_create(own->context);
    const scree_asset *asset = own->source.asset;
    const page_record *first = asset->tables.pages;
    draft *parts = &own->parts;
    *parts = (draft){asset->header, .table_words = header_tables_bytes(&asset->header) / sizeof(int32_t),
                     .page_words = first->word_count};
    parts->tables = memcpy(new_array(parts->table_words, sizeof(int32_t)), asset->table_bytes,
                           parts->table_words * sizeof(int32_t));
    parts->page = new_array(parts->page_words + READ_AHEAD_WORDS, sizeof(int32_t));
    return asset->header.page_count != 1 || asset_read_page(asset, 0, own->codecs, parts->page, NULL) != SCREE_OK;
}

static int tear_down(void **state)
{
    bench *own = *state;
    free(own->parts.tables);
    free(own->parts.page);
    page_codecs_destroy(own->context, own->codecs);
    model_release(&own->source);
    scree_context_destroy(own->context);
    free(own);
    return 0;
}

static void encode_page(bench *own)
{
    draft *parts = &own->parts;
    assert_true(page_encode(own->codecs, parts->page, parts->page_words));
    page_record record;
    memcpy(&record, parts->tables, sizeof record);
    record.stored_bytes = (uint32_t)own->codecs->stored.count;
    record.checksum = checksum(own->codecs->stored.at, record.stored_bytes);
    memcpy(parts->tables, &record, sizeof record);
    parts->header.file_bytes = record.offset + record.stored_bytes;
}

static scratch_path seal(const bench *own)
{
    const draft *parts = &own->parts;
    size_t table_bytes = parts->table_words * sizeof(int32_t), page_at = sizeof(file_header) + table_bytes;
    file_header header = parts->header;
    header.tables_checksum = checksum(parts->tables, table_bytes);
    header.header_checksum = checksum(&header, offsetof(file_header, header_checksum));
    char *bytes = new_array(page_at + own->codecs->stored.count, 1);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, parts->tables, table_bytes);
    memcpy(bytes + page_at, own->codecs->stored.at, own->codecs->stored.count);
    scratch_path path = save_bytes("tampered.scree", bytes, page_at + own->codecs->stored.count);
    free(bytes);
    return path;
}

static bool accepted(scree_status status, const scree_error *error)
{
    CHECK(status == SCREE_OK || (status != SCREE_ERROR_MEMORY && strstr(error->message, "tampered.scree")),
          "status %d: \"%s\"", status, error->message);
    return status == SCREE_OK;
}

static bool draws(scree_context *context, const scree_asset *asset)
{
    studio set = studio_open(context);
    scree_transform identity = scree_transform_identity();
    scree_view views[] = {view_from(xyz(0, 1, 2), xyz(0, 0, 0), 24, 24), view_from(xyz(0, 0, 5), xyz(0, 0, 0), 8, 8)};
    views[0].error_px = 0, views[1].error_px = 8;
    scree_error error;
    bool drawn = accepted(scree_scene_add(set.scene, asset, &identity, 1, NULL, &error), &error) &&
                 accepted(scree_renderer_draw(set.renderer, views, COUNT_OF(views), NULL, NULL, &error), &error);
    if (drawn) {
        picture image = studio_read(&set, views, 0);
        for (uint32_t pixel = 0; pixel < image.pixel_count; pixel++)
            assert_true(image.depth[pixel] == 0 || image.ids[pixel][1] < scree_asset_describe(asset).materials);
        picture_release(&image);
    }
    studio_close(&set);
    return drawn;
}

static bool cuts(const scree_asset *asset, scree_cut_options options)
{
    scree_mesh *cut;
    scree_error error;
    if (!accepted(scree_asset_cut(asset, &options, &cut, NULL, &error), &error)) return false;
    for (uint32_t corner = 0; corner < 3 * cut->triangle_count; corner++)
        assert_true(cut->indices[corner] < cut->vertex_count &&
                    isfinite(length(mesh_position(cut, cut->indices[corner]))));
    scree_mesh_destroy(cut);
    return true;
}

/* Returns whether it passes verification. */
static bool try_file(bench *own)
{
    scree_asset *asset;
    scree_error error;
    bool opened = accepted(scree_asset_open(own->context, seal(own).text, &asset, &error), &error);
    bool verified = opened && accepted(scree_asset_verify(asset, &error), &error);
    bool cut = opened && cuts(asset, scree_cut_options_default()) && cuts(asset, (scree_cut_options){.error = 0.3});
    bool drawn = opened && draws(own->context, asset);
    CHECK(cut || !verified, "a file that passes verification cannot be cut");
    own->used += drawn, own->refused += !drawn;
    scree_asset_destroy(asset);
    return verified;
}

enum { EVERY_VALUE = 11 };

static void tamper(bench *own, void *at, bool in_page, uint32_t tries)
{
    uint32_t original, bits = random_bits(&own->seed);
    memcpy(&original, at, sizeof original);
    /* Neighbours, extreme integers, extreme floats and the top half of an extreme double, and noise. */
    const uint32_t values[EVERY_VALUE] = {original + 1,
                                          original - 1,
                                          0,
                                          UINT32_MAX,
                                          0x80000000,
                                          0x7f800000,
                                          0x7f7fffff,
                                          0xff7fffff,
                                          0x7fefffff,
                                          bits,
                                          original ^ 1u << bits % 32};
    for (uint32_t i = 0; i < tries; i++) {
        memcpy(at, &values[(bits / 2 + i) % EVERY_VALUE], sizeof original);
        if (in_page) encode_page(own);
        try_file(own);
    }
    memcpy(at, &original, sizeof original);
}

static bench *start_whole(void **state)
{
    bench *own = *state;
    encode_page(own);
    assert_true(try_file(own));
    own->used = own->refused = 0;
    return own;
}

static void check_both_outcomes(const bench *own)
{
    CHECK(own->used > 10 && own->refused > 10, "%u files were drawn and %u refused", own->used, own->refused);
}

static void header_words(void **state)
{
    bench *own = start_whole(state);
    for (size_t at = 0; at < offsetof(file_header, tables_checksum); at += sizeof(int32_t))
        tamper(own, (char *)&own->parts.header + at, false, EVERY_VALUE);
    check_both_outcomes(own);
}

static void table_words(void **state)
{
    bench *own = start_whole(state);
    for (size_t at = 0; at < own->parts.table_words; at++)
        tamper(own, own->parts.tables + at, false, 3);
    check_both_outcomes(own);
}

static void page_words(void **state)
{
    bench *own = start_whole(state);
    for (size_t at = 0; at < own->parts.page_words; at += 13)
        tamper(own, own->parts.page + at, true, 1);
    check_both_outcomes(own);
}

/* Most of a page is plain data, so the words that steer its reading get every value. */
static void words_that_steer_the_reading(void **state)
{
    bench *own = start_whole(state);
    const scree_asset *asset = own->source.asset;
    const uint32_t ends[] = {0, asset->header.group_count - 1};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        int32_t *lane = own->parts.page + group_lane(&asset->tables.groups[ends[i]], 0);
        for (int field = 0; field < CLUSTERS_WORDS; field += PACKET)
            tamper(own, lane + field, true, EVERY_VALUE);
        for (int word = 0; word <= CLUSTER_HEADER_WORDS; word++)
            tamper(own, own->parts.page + lane[CLUSTERS_GEOMETRY] + word, true, EVERY_VALUE);
    }
    check_both_outcomes(own);
}

static void verifying_finds_error_that_falls_toward_the_root(void **state)
{
    bench *own = start_whole(state);
    const scree_asset *asset = own->source.asset;
    group_record *groups = (group_record *)((page_record *)own->parts.tables + asset->header.page_count);
    for (uint32_t g = 2; g < asset->header.group_count; g++) {
        CHECK(groups[g].distance <= groups[1].distance, "group %u is farther off than the root", g);
        float distance = groups[1].distance;
        groups[1].distance = groups[g].distance / 2;
        assert_false(try_file(own));
        groups[1].distance = distance;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(header_words),
        cmocka_unit_test(table_words),
        cmocka_unit_test(page_words),
        cmocka_unit_test(words_that_steer_the_reading),
        cmocka_unit_test(verifying_finds_error_that_falls_toward_the_root),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
