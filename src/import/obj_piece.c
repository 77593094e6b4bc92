#include "import/obj_piece.h"

#include "base/maths.h"

#include <inttypes.h>

enum { MOST_NUMBERS = 7, MOST_INDEX_DIGITS = 18 };

#define fail_line(piece, error, format, ...)                                                                           \
    fail(error, SCREE_ERROR_FORMAT, "%s: line %" PRIu64 ": " format, (piece)->path, (piece)->line, __VA_ARGS__)

typedef struct corner {
    uint32_t parts[OBJ_PARTS];
} corner;

static obj_keyword rare_keyword(text_span word)
{
    static const char *const ignored[] = {
        "g",     "o",    "s",     "l",     "p",      "vp",     "mg",       "cstype",   "deg",        "bmat",
        "step",  "curv", "curv2", "parm",  "trim",   "hole",   "scrv",     "sp",       "end",        "con",
        "bevel", "lod",  "ctech", "stech", "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
    if (span_is(word, "#mrgb")) return OBJ_PAINT;
    if (!span_length(word) || word.begin[0] == '#') return OBJ_COMMENT;
    if (span_is(word, "usemtl")) return OBJ_USE_MATERIAL;
    if (span_is(word, "mtllib")) return OBJ_LIBRARY;
    if (span_is(word, "surf")) return OBJ_SURFACE;
    for (size_t i = 0; i < sizeof ignored / sizeof *ignored; i++)
        if (span_is(word, ignored[i])) return OBJ_IGNORED;
    return OBJ_UNKNOWN;
}

obj_keyword obj_keyword_of(text_span word)
{
    if (span_is(word, "v")) return OBJ_POSITION;
    if (span_is(word, "f") || span_is(word, "fo")) return OBJ_FACE;
    if (span_is(word, "vt")) return OBJ_UV;
    return span_is(word, "vn") ? OBJ_NORMAL : rare_keyword(word);
}

bool obj_line_continues(const char *begin, const char *end)
{
    while (end > begin && text_is_blank(end[-1]))
        end--;
    return end > begin && end[-1] == '\\';
}

/* A line that continues another holds only numbers, so it is never taken for a vertex. */
void obj_piece_count(obj_piece *piece)
{
    uint64_t lines = 0, counts[OBJ_PARTS] = {0};
    for (const char *at = piece->text.begin; at < piece->text.end; lines++) {
        text_span word = text_word(at);
        obj_keyword keyword = text_lower(word.begin[0]) == 'v' ? obj_keyword_of(word) : OBJ_IGNORED;
        if (keyword < OBJ_FACE) counts[keyword]++;
        at = text_next_line(text_line_end(word.end));
    }
    piece->line = lines;
    memcpy(piece->counts, counts, sizeof counts);
}

/* Moves to the statement's next value, if it has one. */
static inline bool find_value(obj_piece *piece, const char **at)
{
    *at = text_skip_blanks(*at);
    while (**at == '\\') {
        const char *end = text_skip_blanks(*at + 1);
        if (!text_ends_line(*end)) break;
        *at = end;
        if (!*end || text_next_line(end) >= piece->text.end) break;
        *at = text_skip_blanks(text_next_line(end));
        piece->line++;
    }
    return !text_ends_line(**at) && **at != '#';
}

static bool ends_value(char c) { return text_is_blank(c) || text_ends_line(c) || c == '#' || c == '\\'; }

static scree_status fail_word(const obj_piece *piece, const char *at, const char *expected, scree_error *error)
{
    text_span word = span_quotable(text_word(at));
    for (const char *letter = word.begin; letter < word.end; letter++)
        if (*letter < ' ' || *letter > '~')
            return fail_line(piece, error, "byte 0x%02x is not plain ASCII: look for no-break spaces or control codes",
                             (unsigned char)*letter);
    return fail_line(piece, error, "\"%.*s\" is not %s%s", SPAN_ARGUMENTS(word), expected,
                     number_advice(word.begin, span_length(word)));
}

/* Counts all the numbers, and keeps the first few. */
static scree_status parse_numbers(obj_piece *piece, const char **at, double *values, size_t *count, scree_error *error)
{
    for (*count = 0; find_value(piece, at); ++*count) {
        const char *end = number_parse(*at, FOR_FLOAT, &values[MIN(*count, MOST_NUMBERS - 1)]);
        if (!end || !ends_value(*end)) return fail_word(piece, *at, "a number", error);
        *at = end;
    }
    return SCREE_OK;
}

static scree_status add_color(obj_piece *piece, const double *values, bool has_alpha, scree_error *error)
{
    size_t vertex = piece->counts[OBJ_POSITION] - piece->first_vertex;
    if (!list_reserve(piece->context, &piece->colors, vertex + 1)) return fail_memory(error);
    while (piece->colors.count <= vertex)
        piece->colors.at[piece->colors.count++] = obj_white();
    for (int channel = 0; channel < COLOR_ALPHA + has_alpha; channel++)
        piece->colors.at[vertex].rgba[channel] = (float)values[channel];
    return SCREE_OK;
}

static inline void store(obj_piece *piece, obj_keyword part, const void *values, size_t bytes)
{
    memcpy(piece->values[part], values, bytes);
    piece->values[part] += bytes;
}

static scree_status add_position(obj_piece *piece, const double *values, size_t count, scree_error *error)
{
    if (count < 3 || count == 5 || count > MOST_NUMBERS)
        return fail_line(piece, error, "v needs x y z, and then perhaps w or a colour, but has %zu values", count);
    store(piece, OBJ_POSITION, values, 3 * sizeof *values);
    obj_bounds *bounds = &piece->bounds;
    for (int axis = 0; axis < 3; axis++) {
        double value = values[axis];
        if (!isfinite(value)) continue;
        bounds->low[axis] = MIN(bounds->low[axis], value);
        bounds->high[axis] = MAX(bounds->high[axis], value);
        bounds->float_error = MAX(bounds->float_error, fabs(value - (float)value));
    }
    return count >= 6 ? add_color(piece, values + 3, count == MOST_NUMBERS, error) : SCREE_OK;
}

static scree_status parse_vertex(obj_piece *piece, obj_keyword part, const char **at, scree_error *error)
{
    double values[MOST_NUMBERS] = {0};
    size_t count;
    TRY(parse_numbers(piece, at, values, &count, error));
    if (part == OBJ_POSITION) TRY(add_position(piece, values, count, error));
    if (part == OBJ_UV && (count < 1 || count > 3))
        return fail_line(piece, error, "vt needs one to three values, but has %zu", count);
    if (part == OBJ_NORMAL && count != 3) return fail_line(piece, error, "vn needs three values, but has %zu", count);
    float narrowed[3] = {(float)values[0], (float)values[1], (float)values[2]};
    if (part == OBJ_UV) store(piece, part, narrowed, 2 * sizeof *narrowed);
    if (part == OBJ_NORMAL) store(piece, part, narrowed, sizeof narrowed);
    piece->counts[part]++;
    return SCREE_OK;
}

/* Gives `at` back when no whole number is there. */
static inline const char *parse_whole(const char *at, int64_t *value)
{
    const char *first = at + (*at == '-' || *at == '+'), *digit = first;
    int64_t size = 0;
    for (; *digit >= '0' && *digit <= '9' && digit < first + MOST_INDEX_DIGITS; digit++)
        size = 10 * size + (*digit - '0');
    *value = *at == '-' ? -size : size;
    return digit == first ? at : digit;
}

static inline scree_status resolve_index(obj_piece *piece, int part, int64_t written, uint32_t *index,
                                         scree_error *error)
{
    /* Some writers put 0 for a UV or normal that a corner lacks. */
    *index = OBJ_NO_INDEX;
    if (written == 0 && part != OBJ_POSITION) return SCREE_OK;
    int64_t number = written < 0 ? (int64_t)piece->counts[part] + 1 + written : written;
    if (number < 1 || number > SCREE_MAX_VERTICES)
        return fail_line(piece, error,
                         "%s %" PRId64 " does not exist: they are numbered from 1, and %" PRIu64
                         " come before this line",
                         obj_part_name(part), written, piece->counts[part]);
    obj_usage *usage = &piece->usage[part];
    if (number > usage->highest) {
        usage->highest = (uint32_t)number;
        usage->highest_line = piece->line;
    }
    *index = (uint32_t)number - 1;
    return SCREE_OK;
}

static inline scree_status parse_corner(obj_piece *piece, const char **at, corner *out, scree_error *error)
{
    int64_t written[OBJ_PARTS] = {0};
    const char *end = parse_whole(*at, &written[OBJ_POSITION]);
    bool has_position = end != *at;
    for (int part = OBJ_UV; part < OBJ_PARTS && *end == '/'; part++)
        end = parse_whole(end + 1, &written[part]);
    if (!has_position || !ends_value(*end))
        return fail_word(piece, *at, "a corner such as 1, 1/2, 1//3 or 1/2/3", error);
    *at = end;
    for (int part = 0; part < OBJ_PARTS; part++) {
        TRY(resolve_index(piece, part, written[part], &out->parts[part], error));
        piece->usage[part].any_missing |= out->parts[part] == OBJ_NO_INDEX;
        piece->usage[part].any_own |= out->parts[part] != out->parts[OBJ_POSITION];
    }
    return SCREE_OK;
}

static inline bool add_triangle(obj_piece *piece, const corner corners[3])
{
    size_t first = piece->indices[OBJ_POSITION].count;
    for (int part = 0; part < OBJ_PARTS; part++) {
        if (!piece->usage[part].highest) continue;
        if (!list_reserve(piece->context, &piece->indices[part], first + 3)) return false;
        uint32_t *indices = piece->indices[part].at;
        for (size_t slot = piece->indices[part].count; slot < first; slot++)
            indices[slot] = OBJ_NO_INDEX;
        for (int i = 0; i < 3; i++)
            indices[first + i] = corners[i].parts[part];
        piece->indices[part].count = first + 3;
    }
    return true;
}

static uint32_t triangles_so_far(const obj_piece *piece) { return (uint32_t)(piece->indices[OBJ_POSITION].count / 3); }

static scree_status add_fan(obj_piece *piece, fan_run added, scree_error *error)
{
    if (added.corner_count > draft_most_corners(piece->context))
        return fail(error, SCREE_ERROR_LIMIT, "%s: line %" PRIu64 ": %s", piece->path, piece->line, DRAFT_TOO_LONG);
    if (piece->fans.count) {
        fan_run *last = &piece->fans.at[piece->fans.count - 1];
        if (last->corner_count == added.corner_count &&
            last->first_triangle + last->polygon_count * (last->corner_count - 2) == added.first_triangle) {
            last->polygon_count++;
            return SCREE_OK;
        }
    }
    return list_push(piece->context, &piece->fans, added) ? SCREE_OK : fail_memory(error);
}

static scree_status parse_face(obj_piece *piece, const char **at, scree_error *error)
{
    fan_run fan = {.first_triangle = triangles_so_far(piece), .polygon_count = 1};
    corner corners[3] = {0};
    for (; find_value(piece, at); fan.corner_count++) {
        TRY(parse_corner(piece, at, &corners[MIN(fan.corner_count, 2)], error));
        if (fan.corner_count < 2) continue;
        if (!add_triangle(piece, corners)) return fail_memory(error);
        corners[1] = corners[2];
    }
    return fan.corner_count > 3 ? add_fan(piece, fan, error) : SCREE_OK;
}

static bool looks_like_keyword(text_span word)
{
    for (const char *at = word.begin; at < word.end; at++) {
        char letter = text_lower(*at);
        if ((letter < 'a' || letter > 'z') && letter != '_') return false;
    }
    return true;
}

static scree_status parse_statement(obj_piece *piece, text_span word, bool continued, const char **at,
                                    scree_error *error)
{
    obj_keyword keyword = obj_keyword_of(word);
    if (keyword < OBJ_FACE) return parse_vertex(piece, keyword, at, error);
    if (keyword == OBJ_FACE) return parse_face(piece, at, error);
    if (keyword == OBJ_IGNORED || keyword == OBJ_COMMENT || (keyword == OBJ_UNKNOWN && continued)) return SCREE_OK;
    /* Skipping a mangled vertex would shift every later index. */
    if (keyword == OBJ_UNKNOWN && !looks_like_keyword(word))
        return fail_word(piece, word.begin, "an OBJ statement", error);
    obj_event event = {keyword, triangles_so_far(piece), piece->line, keyword == OBJ_UNKNOWN ? word : text_rest(*at)};
    return list_push(piece->context, &piece->events, event) ? SCREE_OK : fail_memory(error);
}

scree_status obj_piece_parse(obj_piece *piece, scree_error *error)
{
    piece->first_vertex = piece->counts[OBJ_POSITION];
    piece->colors.count = piece->fans.count = piece->events.count = 0;
    for (int part = 0; part < OBJ_PARTS; part++) {
        piece->indices[part].count = 0;
        piece->usage[part] = (obj_usage){0};
    }
    piece->bounds = obj_bounds_empty();
    /* A backslash also ends names of folders, so the line after a comment or name still counts if it has a keyword. */
    bool continued = false;
    for (const char *at = piece->text.begin; at < piece->text.end;) {
        piece->line++;
        text_span word = text_word(at);
        at = word.end;
        TRY(parse_statement(piece, word, continued, &at, error));
        const char *end = text_line_end(at);
        /* ZBrush ends its last line with one. */
        if (!*end && end + 1 < piece->text.end && !text_is_line_end(end[1]))
            return fail_line(piece, error, "%s", "holds a zero byte; the file is damaged");
        continued = obj_line_continues(word.begin, end);
        at = text_next_line(end);
    }
    return SCREE_OK;
}

void obj_piece_release(obj_piece *piece)
{
    list_release(piece->context, &piece->colors);
    list_release(piece->context, &piece->fans);
    list_release(piece->context, &piece->events);
    for (int part = 0; part < OBJ_PARTS; part++)
        list_release(piece->context, &piece->indices[part]);
}
