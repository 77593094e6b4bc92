/* Triangles that wait in a queue, and writing fragments. */
#include "kernels/triangle.h"

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer pixel_buffer { uint64_t at[]; };

struct piece {
    corner corners[3];
    ivec2 first_pixel, last_pixel; /* Nothing outside these is drawn. */
    int hit;
};

ivec2 unpack_pixel(int word) { return ivec2(word & 0xffff, word >> 16); }

piece read_piece(frame_buffer frame, int queue, int number)
{
    words items = FRAME.queues[queue];
    int at = number * PIECE_WORDS;
    piece read;
    for (int k = 0; k < 3; k++)
        read.corners[k] = corner(items.at[at + 3 * k], items.at[at + 3 * k + 1], uniform_f32(items, at + 3 * k + 2));
    read.first_pixel = unpack_pixel(items.at[at + PIECE_FIRST_PIXEL]);
    read.last_pixel = unpack_pixel(items.at[at + PIECE_LAST_PIXEL]);
    read.hit = items.at[at + PIECE_HIT];
    return read;
}

large_triangle set_up_piece(piece part, int hidden_sign)
{
    return set_up_large(part.corners[0], part.corners[1], part.corners[2], hidden_sign);
}

void write_fragment(frame_buffer frame, ivec2 pixel, float depth, int hit)
{
    int index = pixel_index(pixel.x, pixel.y, FRAME.strip_pixels);
    if (depth > 0.0f) atomicMax(pixel_buffer(FRAME.visibility).at[index], pack64(uvec2(hit, as_i32(depth))));
    if (FRAME.show == SHOW_OVERDRAW) atomicAdd(FRAME.overdraw.at[index], 1);
}
