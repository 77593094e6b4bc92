/* An asset is a mesh built into a cluster hierarchy: the content of a .scree file. */
#ifndef SCREE_ASSET_H
#define SCREE_ASSET_H

#include "scree/mesh.h"

#define SCREE_MAX_LEVELS 64

/* Never changes once made, so it is safe to share between threads. */
typedef struct scree_asset scree_asset;

typedef struct scree_build_options {
    /* Position grid step in the mesh's units, rounded down to a power of two. Default 0: the smaller of a 32nd of
     * the typical edge and a 65,536th of the extent. A part thinner than the step may vanish: that is logged, and no
     * error counts it. */
    double precision;
} scree_build_options;

/* What a file's pages are spent on. */
typedef enum scree_part {
    SCREE_PART_TRIANGLES,
    SCREE_PART_POSITIONS,
    SCREE_PART_NORMALS,
    SCREE_PART_COLORS,
    SCREE_PART_UVS,
    SCREE_PART_MATERIALS,
    SCREE_PART_COUNT,
} scree_part;

typedef struct scree_level_info {
    uint64_t bytes[SCREE_PART_COUNT];
    uint64_t triangles;
    uint32_t clusters;
    uint32_t groups;
    double distance; /* The largest bound on the distance to the source among the level's clusters. */
} scree_level_info;

typedef struct scree_asset_info {
    uint32_t format_version;
    uint64_t file_bytes;
    uint64_t triangles;         /* In the source, before cleaning. */
    uint64_t dropped_triangles; /* Those with a non-finite corner, or two corners at one position. */
    double bounds[2][3];        /* Least and greatest corner, before positions are snapped. */
    double precision;
    uint64_t table_bytes;      /* The header and the hierarchy: all that is not pages. */
    uint32_t clusters, groups; /* Each group is stored as a page. */
    uint32_t materials, uv_sets;
    bool has_normals; /* The source had its own. */
    bool has_colors;
    uint32_t level_count;
    scree_level_info levels[SCREE_MAX_LEVELS]; /* Level 0 holds the source's triangles, unless they were trimmed. */
} scree_asset_info;

typedef struct scree_cut_options {
    /* The cut lies within this distance of the source, in the mesh's units. Default 0: the source's triangles. */
    double error;
    /* When not 0, replaces `error`: the finest cut with at most this many triangles. */
    uint64_t max_triangles;
    /* Leaves out normals, colours, UVs and materials. Vertices are then never split at seams, and only shape counts
     * toward the error. A source that had none of these gives such a cut anyway. */
    bool positions_only;
} scree_cut_options;

/* Give any; the coarsest result wins. */
typedef struct scree_trim_options {
    double error;           /* Drops what no cut within this distance needs. */
    uint64_t max_triangles; /* Of the finest cut that remains. */
    uint64_t max_bytes;     /* Of the file. */
} scree_trim_options;

/* Stands for a file. `read` fills `into` with exactly `bytes` from `offset`, or returns false. It is called from
 * several threads at once, background ones too, for as long as the asset lives. */
typedef struct scree_reader {
    const char *name; /* For messages. */
    uint64_t size;
    bool (*read)(void *user, uint64_t offset, void *into, size_t bytes);
    void *user;
} scree_reader;

SCREE_API scree_build_options scree_build_options_default(void);

/* Builds the hierarchy for `mesh`, which is not retained. The bytes depend on the mesh and the options alone. */
SCREE_API scree_status scree_asset_build(scree_context *context, const scree_mesh *mesh,
                                         const scree_build_options *options, scree_asset **out, scree_error *error);

/* The same for a mesh file, which is never held in memory whole. */
SCREE_API scree_status scree_asset_build_file(scree_context *context, const char *path,
                                              const scree_build_options *options, scree_asset **out,
                                              scree_error *error);

/* Opens a .scree file. Pages are read, and checked, when they are first needed. */
SCREE_API scree_status scree_asset_open(scree_context *context, const char *path, scree_asset **out,
                                        scree_error *error);

SCREE_API scree_status scree_asset_open_reader(scree_context *context, const scree_reader *reader, scree_asset **out,
                                               scree_error *error);

/* Opens a .scree file, or builds a mesh file by way of the context's cache, whichever `path` holds. */
SCREE_API scree_status scree_asset_load(scree_context *context, const char *path, const scree_build_options *options,
                                        scree_asset **out, scree_error *error);

/* The file appears whole or not at all. */
SCREE_API scree_status scree_asset_save(const scree_asset *asset, const char *path, scree_error *error);

/* An asset without the finest groups of `asset`, which it reads from and which must outlive it. */
SCREE_API scree_status scree_asset_trim(const scree_asset *asset, const scree_trim_options *options, scree_asset **out,
                                        scree_error *error);

SCREE_API void scree_asset_destroy(scree_asset *asset);

SCREE_API scree_asset_info scree_asset_describe(const scree_asset *asset);

/* Checks every byte against its checksum, and the hierarchy against its invariants. */
SCREE_API scree_status scree_asset_verify(const scree_asset *asset, scree_error *error);

SCREE_API scree_cut_options scree_cut_options_default(void);

/* One crack-free cut through the hierarchy, to be released with scree_mesh_destroy. Positions are doubles only where
 * floats would lose detail. `achieved_error`, which may be NULL, receives the cut's own bound. */
SCREE_API scree_status scree_asset_cut(const scree_asset *asset, const scree_cut_options *options, scree_mesh **out,
                                       double *achieved_error, scree_error *error);

#endif
