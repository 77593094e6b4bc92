/* Decodes any bytes as a page, and checks that kernels could follow every number in the result. */
#include "format/page.h"
#include "fuzz/fuzz.h"

enum { LINKS = 256, WORDS_PER_TRIANGLE = 128 };

static void check_cluster(const int32_t *packed, const file_header *header)
{
    static open_cluster cluster;
    cluster_unpack(packed, header_layout(header), &cluster);
    CHECK(box_contains(header_box(header), cluster_bounds(&cluster)), "a cluster leaves the asset's box");
    for (uint32_t t = 0; t < cluster.triangle_count; t++)
        for (int k = 0; k < 3; k++)
            CHECK(cluster.corners[t][k] < cluster.vertex_count && cluster.wedges[t][k] < cluster.wedge_count &&
                      cluster.materials[t] < header->material_count,
                  "triangle %u names what its cluster lacks", t);
}

bool try_input(scree_context *context, const uint8_t *data, size_t size)
{
    page_preamble sizes;
    if (size < sizeof sizes) return false;
    memcpy(&sizes, data, sizeof sizes);
    if (sizes.cluster_count == 0 || sizes.triangle_count > MAX_GROUP_TRIANGLES) return false;
    file_header header = {.flags = sizes.colors % 2 * FILE_HAS_COLORS,

                          .uv_sets = sizes.uv_sets % (SCREE_MAX_UV_SETS + 1),
                          .material_count = sizes.materials + 1};
    for (int axis = 0; axis < 3; axis++) {
        header.low[axis] = (float)(sizes.low[axis] % MAX_GRID_COORDINATE);
        header.high[axis] = (float)(sizes.high[axis] % MAX_GRID_COORDINATE);
    }
    group_record group = {.cluster_count = sizes.cluster_count,
                          .triangle_count = sizes.triangle_count,
                          .link_count = LINKS,
                          .part_bytes = {(uint32_t)(size - sizeof sizes)}};
    group.word_count = group_packet_words(&group) + WORDS_PER_TRIANGLE * group.triangle_count;
    uint32_t links[LINKS];
    memset(links, 0xff, sizeof links);
    file_tables tables = {&group, links, NULL, &(group_place){0}};

    page_codec *codec = page_codecs_create(context, 1);
    int32_t *page_words = memory_take(context, group.word_count + READ_AHEAD_WORDS, sizeof *page_words);
    bool decoded = page_decode(codec, &header, &tables, 0, data + sizeof sizes, page_words) == SCREE_OK;
    for (uint32_t i = 0; decoded && i < group.cluster_count; i++)
        check_cluster(page_words + page_words[packet_lane(i) + CLUSTERS_GEOMETRY], &header);
    memory_release(context, page_words);
    page_codecs_destroy(codec, 1);
    return decoded;
}
