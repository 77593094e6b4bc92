/* Triangles that wait in a queue, and writing fragments. */
#include "kernels/triangle.h"

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer pixel_buffer { uint64_t at[]; };

struct piece {
    screen_corner corners[3];
    ivec2 first_pixel, last_pixel; /* Nothing outside these is drawn. */
    int hit;
};

int pack_pixel(ivec2 pixel) { return pixel.x | pixel.y << 16; }
ivec2 unpack_pixel(int word) { return ivec2(word & 0xffff, word >> 16); }

piece read_piece(frame_buffer frame, int queue, int number)
{
    int word[PIECE_WORDS];
    for (int i = 0; i < PIECE_WORDS; i += 4) {
        ivec4 quad = quad_buffer(FRAME.queues[queue]).at[(number * PIECE_WORDS + i) >> 2];
        for (int k = 0; k < 4; k++)
            word[i + k] = quad[k];
    }
    piece read;
    for (int k = 0; k < 3; k++) {
        int at = PIECE_CORNERS + 3 * k;
        read.corners[k] = screen_corner(word[at], word[at + 1], as_f32(word[at + 2]));
    }
    read.first_pixel = unpack_pixel(word[PIECE_FIRST_PIXEL]);
    read.last_pixel = unpack_pixel(word[PIECE_LAST_PIXEL]);
    read.hit = word[PIECE_HIT];
    return read;
}

large_triangle set_up_piece(piece part, int hidden_sign)
{
    return set_up_large(part.corners[0], part.corners[1], part.corners[2], hidden_sign);
}

void write_fragment(ivec2 pixel, float depth, int hit)
{
    int index = pixel_index(pixel.x, pixel.y, args.strip_pixels);
    if (depth > 0.0f) atomicMax(pixel_buffer(args.visibility).at[index], pack64(uvec2(hit, as_i32(depth))));
    if (args.show == SHOW_OVERDRAW) atomicAdd(args.overdraw.at[index], 1);
}
