#include "pieces.glsl"
#include "queues.glsl"

void append_piece(frame_buffer frame, int queue, bool mask, piece part)
{
    record item;
    for (int k = 0; k < 3; k++) {
        item.word[PIECE_CORNERS + 3 * k] = part.corners[k].x;
        item.word[PIECE_CORNERS + 3 * k + 1] = part.corners[k].y;
        item.word[PIECE_CORNERS + 3 * k + 2] = as_i32(part.corners[k].depth);
    }
    item.word[PIECE_FIRST_PIXEL] = pack_pixel(part.first_pixel);
    item.word[PIECE_LAST_PIXEL] = pack_pixel(part.last_pixel);
    item.word[PIECE_HIT] = part.hit;
    append(frame, queue, mask, item, PIECE_WORDS);
}
