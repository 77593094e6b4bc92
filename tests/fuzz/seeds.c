/* Writes the seeds into the folders `file` and `page` of the current one. */
#include "format/asset.h"
#include "fuzz/fuzz.h"

static void write_seed(const char *target, size_t shape, uint32_t group, const page_preamble *preamble,
                       file_content content)
{
    char path[64];
    snprintf(path, sizeof path, "%s/seed-%zu-%u", target, shape, group);
    FILE *stream = folder_make(target) ? fopen(path, "wb") : NULL;
    CHECK(stream, "cannot create %s", path);
    if (preamble) fwrite(preamble, sizeof *preamble, 1, stream);
    fwrite(content.bytes, 1, content.size, stream);
    CHECK(!ferror(stream) && fclose(stream) == 0, "cannot write %s", path);
}

int main(void)
{
    scree_context *context = context_with(1, SCREE_INSTRUCTIONS_BEST);
    scree_mesh shapes[] = {shape_box(1), shape_torus(7), with_face_normals(shape_plate(3, 0.2)),
                           with_every_attribute(with_shared_vertices(shape_ball(2, 0.1))),
                           with_linear_uvs(shape_soup(12, 0.5, 1), SCREE_MAX_UV_SETS)};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        model built = model_build(context, shapes[shape]);
        const file_header *header = &built.asset->header;
        file_content file = asset_bytes(built.asset);
        write_seed("file", shape, 0, NULL, file);
        for (uint32_t g = 0; g < header->group_count; g++) {
            const group_record *group = &built.asset->tables.groups[g];
            page_preamble preamble = {header_layout(header).colors,
                                      header->uv_sets,
                                      header->material_count - 1,
                                      group->cluster_count,
                                      group->triangle_count,
                                      {header->low[0], header->low[1], header->low[2]},
                                      {header->high[0], header->high[1], header->high[2]}};
            write_seed("page", shape, g, &preamble,
                       (file_content){file.bytes + built.asset->tables.places[g].offset, group_bytes(group)});
        }
        free(file.bytes);
        model_release(&built);
    }
    scree_context_destroy(context);
    return 0;
}
