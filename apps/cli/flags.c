#include "flags.h"

#include "request.h"

#include <float.h>

#define DIGITS_OF(number) #number
#define TEXT_OF(macro) DIGITS_OF(macro)
#define COUNT_UP_TO(limit)                                                                                             \
    {                                                                                                                  \
        .read = read_count, .expected = "a whole number from 1 to " TEXT_OF(limit), .least = 1, .most = (limit)        \
    }

const char *const instruction_names[] = {"auto", "baseline", "avx2", "avx512", NULL};
const char *const stage_names[] = {"final", "visibility", NULL};
static const char *const show_names[] = {"lit",   "triangles", "clusters", "groups",
                                         "level", "instances", "overdraw", NULL};
static const char *const device_names[] = {"auto", "cpu", "vulkan", NULL};
static const char *const large_triangle_names[] = {"auto", "hardware", "compute", NULL};
static const char *const sky_names[] = {"none", NULL};

static const value_kind path = {.read = read_path, .expected = "a file name"};
static const value_kind folder = {.read = read_path, .expected = "a folder's name"};
static const value_kind bytes = {
    .read = read_bytes, .expected = "a size with a unit, such as 256M or 1.5G", .least = 1, .most = 1e18};
static const value_kind point = {.read = read_point, .expected = "three numbers, as in 1,2.5,-3"};
static const value_kind direction = {.read = read_direction, .expected = "three numbers that are not all 0, or none"};
static const value_kind axis = {.read = read_axis, .expected = "an axis: +X, -X, +Y, -Y, +Z or -Z"};
static const value_kind distance = {.read = read_number, .expected = "a number, 0 or more", .most = FLT_MAX};
static const value_kind step = {.read = read_number, .expected = "a number above 0", .least = DBL_MIN, .most = DBL_MAX};
static const value_kind angle = {.read = read_number,
                                 .expected = "an angle between 0 and 180 degrees",
                                 .least = DBL_MIN,
                                 .most = 180 * (1 - DBL_EPSILON)};
static const value_kind size = {.read = read_resolution,
                                .expected = "WIDTHxHEIGHT, each from 1 to " TEXT_OF(SCREE_MAX_RESOLUTION),
                                .least = 1,
                                .most = SCREE_MAX_RESOLUTION};
static const value_kind triangles = {
    .read = read_count, .expected = "a whole number above 0", .least = 1, .most = 1e18};
static const value_kind threads = COUNT_UP_TO(SCREE_MAX_THREADS);
static const value_kind samples = COUNT_UP_TO(SCREE_MAX_SAMPLES);
static const value_kind instructions = {.read = read_choice, .choices = instruction_names};
static const value_kind stage = {.read = read_choice, .choices = stage_names};
static const value_kind show = {.read = read_choice, .choices = show_names};
static const value_kind device = {.read = read_choice, .choices = device_names};
static const value_kind large_triangles = {.read = read_choice, .choices = large_triangle_names};
static const value_kind device_number = COUNT_UP_TO(SCREE_MAX_DEVICES);
static const value_kind sky = {.read = read_choice, .choices = sky_names};

#define INTO(member) .field = offsetof(request, member)

const flag flags[] = {
    {FLAGS_BUILD, "--output", "FILE", &path, INTO(outputs[OUTPUT_MAIN]), .short_name = "-o",
     .help = "The .scree file to write. Default: INPUT's base name + .scree"},
    {FLAGS_BUILD, "--precision", "STEP", &step, INTO(precision),
     .help = "Position grid step, in the mesh's units. Default: chosen from the mesh"},

    {FLAGS_TRIM, "--output", "FILE", &path, INTO(outputs[OUTPUT_MAIN]), .short_name = "-o",
     .help = "The .scree file to write. Required"},
    {FLAGS_TRIM, "--size", "SIZE", &bytes, INTO(trim_bytes), .help = "The most that the file may take, such as 20M"},
    {FLAGS_TRIM, "--error", "DISTANCE", &distance, INTO(cut_error),
     .help = "Keep only what is needed to stay within this distance of the source"},
    {FLAGS_TRIM, "--triangles", "N", &triangles, INTO(cut_triangles), .help = "The most triangles at full detail"},

    {FLAGS_EXPORT, "--output", "FILE", &path, INTO(outputs[OUTPUT_MAIN]), .short_name = "-o",
     .help = "The .ply file to write. Required"},
    {FLAGS_EXPORT, "--error", "DISTANCE", &distance, INTO(cut_error),
     .help = "Stay within this distance of the source. Default 0: the source"},
    {FLAGS_EXPORT, "--triangles", "N", &triangles, INTO(cut_triangles),
     .help = "Instead, the finest cut with at most N triangles"},
    {FLAGS_EXPORT, "--positions-only", NULL, NULL, INTO(positions_only),
     .help = "Leave out normals, colours, UVs and materials; only shape counts"},

    {FLAGS_BENCH, "--until", "STAGE", &stage, INTO(until),
     .help = "The last stage to time. Default: what the outputs need, else final"},

    {FLAGS_INSTANCES, "--instances", "FILE.npy", &path, INTO(instances),
     .help = "Draw a copy for each object-to-world matrix in an (N, 3, 4) array"},

    {FLAGS_PICTURES, "--output", "FILE", &path, INTO(outputs[OUTPUT_MAIN]), .short_name = "-o",
     .help = "Colour: .png or .jpg to look at, .exr or .npy for linear radiance"},
    {FLAGS_PICTURES, "--depth", "FILE", &path, INTO(outputs[OUTPUT_DEPTH]),
     .help = "Distance along the view axis: .npy or .exr, or .png to look at"},
    {FLAGS_PICTURES, "--normals", "FILE", &path, INTO(outputs[OUTPUT_NORMALS]),
     .help = "World-space normals: .npy or .exr, or .png to look at"},
    {FLAGS_PICTURES, "--ids", "FILE", &path, INTO(outputs[OUTPUT_IDS]),
     .help = "Instance and material numbers: .npy or .exr"},
    {FLAGS_PICTURES, "--resolution", "WxH", &size, INTO(resolution), .help = "Default 1920x1080"},

    {FLAGS_CAMERA, "--camera-position", "X,Y,Z", &point, INTO(position),
     .help = "The eye. Default: where the scene fills the picture"},
    {FLAGS_CAMERA, "--camera-focal-point", "X,Y,Z", &point, INTO(focal_point),
     .help = "The point to look at. Default: the middle of the scene"},
    {FLAGS_CAMERA, "--camera-view-angle", "DEGREES", &angle, INTO(view_angle), .help = "Vertical. Default 30"},
    {FLAGS_CAMERA, "--camera-orthographic", NULL, NULL, INTO(orthographic),
     .help = "Parallel projection, at the scale of the focal point's distance"},
    {FLAGS_CAMERA, "--up", "AXIS", &axis, INTO(up), .help = "The axis that points up, such as +Z. Default +Y"},
    {FLAGS_CAMERA, "--camera-path", "FILE", &path, INTO(camera_path),
     .help = "One view a line: eye xyz, target xyz, vertical angle in degrees"},

    {FLAGS_DRAWING, "--error", "PIXELS", &distance, INTO(error_px),
     .help = "How far geometry may stray. Default 1; 0 draws the source"},
    {FLAGS_DRAWING, "--show", "MODE", &show, INTO(show), .help = "What the colours mean. Default lit"},
    {FLAGS_DRAWING, "--samples", "N", &samples, INTO(samples),
     .help = "Jittered frames to average. Default 4 when lit; 1 otherwise and in bench"},
    {FLAGS_DRAWING, "--sun", "X,Y,Z|none", &direction, INTO(sun),
     .help = "Toward the sun. Default: above the camera's left shoulder"},
    {FLAGS_DRAWING, "--sky", "none", &sky, INTO(no_sky), .help = "No light from the sky, and a black background"},
    {FLAGS_DRAWING, "--haze", "DISTANCE", &distance, INTO(haze),
     .help = "Where surfaces have faded 63% into the sky. 0: no haze"},
    {FLAGS_DRAWING, "--no-occlusion", NULL, NULL, INTO(no_occlusion),
     .help = "Skip occlusion culling; the picture stays the same"},
    {FLAGS_DRAWING, "--device", "NAME", &device, INTO(device),
     .help = "What draws. Default auto: a GPU if there is one"},
    {FLAGS_DRAWING, "--gpu", "N", &device_number, INTO(gpu), .help = "Draw with Vulkan device N of 'scree devices'"},
    {FLAGS_DRAWING, "--large-triangles", "PATH", &large_triangles, INTO(large_triangles),
     .help = "How a GPU draws them. Default auto: the way that measures faster"},

    {FLAGS_GENERAL, "--threads", "N", &threads, INTO(threads), .help = "Default: one per core. Never changes a result"},
    {FLAGS_GENERAL, "--instructions", "SET", &instructions, INTO(instructions),
     .help = "Default auto: the widest vectors that the processor has"},
    {FLAGS_GENERAL, "--memory", "SIZE", &bytes, INTO(memory_bytes),
     .help = "A cap on peak memory, such as 256M or 2G. Default: half of what is free"},
    {FLAGS_GENERAL, "--scratch", "FOLDER", &folder, INTO(scratch),
     .help = "For work past the cap. Default: beside a .scree output, else $TMPDIR or /var/tmp"},
    {FLAGS_GENERAL, "--cache-size", "SIZE", &bytes, INTO(cache_bytes),
     .help = "The most that meshes built on the way take in the cache. Default 8G"},
    {FLAGS_GENERAL, "--no-cache", NULL, NULL, INTO(no_cache), .help = "Neither read nor write the cache"},
    {FLAGS_GENERAL, "--json", NULL, NULL, INTO(json), .help = "Print the result as one JSON object"},
    {0},
};

const char *flag_group_title(flag_group group)
{
    switch (group) {
    case FLAGS_BUILD: return "Building";
    case FLAGS_TRIM: return "Limits";
    case FLAGS_EXPORT: return "The cut";
    case FLAGS_BENCH: return "Timing";
    case FLAGS_INSTANCES: return "Scene";
    case FLAGS_PICTURES: return "Outputs";
    case FLAGS_CAMERA: return "Camera";
    case FLAGS_DRAWING: return "Drawing";
    default: return "General";
    }
}
