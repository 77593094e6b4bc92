/* The start of every shader. */
#extension GL_EXT_shader_atomic_int64 : require

#include "device/vulkan/shader_layout.h"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer quad_buffer { ivec4 at[]; };

layout(push_constant, scalar) uniform constants { push_args args; };
