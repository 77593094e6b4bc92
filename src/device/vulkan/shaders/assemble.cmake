# Assembles the SPIR-V text in BASE.spvasm into the list of words BASE.inc, adding what GLSL cannot say of the kernels.
file(READ ${BASE}.spvasm assembly)

# As -ffp-contract=off does for C: no driver may fuse, split or reorder arithmetic, so two shaders round alike.
# `precise` is not enough, since glslang carries it neither into a called function nor onto fma.
string(REGEX REPLACE "OpDecorate %[0-9]+ NoContraction" "" assembly "${assembly}")
string(REGEX MATCHALL "%[0-9]+ = (OpF(Add|Sub|Mul|Div)|OpExtInst [^\n]* Fma) " exact "${assembly}")
list(TRANSFORM exact REPLACE "^(%[0-9]+) .*" "OpDecorate \\1 NoContraction\n")
string(FIND "${assembly}" "OpMemberDecorate" place)
string(SUBSTRING "${assembly}" 0 ${place} before)
string(SUBSTRING "${assembly}" ${place} -1 after)

# Tables are the restrict buffers. Known to be constant, they need not be read again after each store. glslang refuses
# `readonly` on them, because it passes that on to the buffers that they name.
string(REGEX REPLACE "(OpMemberDecorate [^ ]+ 0) Restrict" "\\1 Restrict\n\\1 NonWritable" after "${after}")

file(WRITE ${BASE}.spvasm "${before}" ${exact} "${after}")
execute_process(COMMAND ${SPIRV_AS} --target-env vulkan1.2 -o ${BASE}.spv ${BASE}.spvasm COMMAND_ERROR_IS_FATAL ANY)
file(READ ${BASE}.spv bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words ${bytes})
file(WRITE ${BASE}.inc "${words}")
