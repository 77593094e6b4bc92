/* Runs the kernel KERNEL_NAME, an invocation for each lane of each item. */
#version 460
#include "launch.glsl"

layout(local_size_x = GROUP_SIZE) in;

#include "kernels/cull.h"
#include "kernels/output.h"
#include "kernels/pyramid.h"
#include "queues.glsl"

void main()
{
    frame_buffer frame = args.frame;
    int invocation = int(gl_LocalInvocationIndex), item = group_number() * GROUP_ITEMS + invocation / PACKET;
    if (args.pass.deeper != 0 && item == 0 && invocation == 0) FRAME.counters.at[COUNTER_LENGTHS + args.pass.spent] = 0;
    if (item < (args.items < 0 ? queue_length(frame, args.pass.from) : args.items))
        KERNEL_NAME(frame, args.pass, item, invocation % PACKET);
}
