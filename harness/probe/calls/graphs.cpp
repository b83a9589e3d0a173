// Kernels that are put into a graph by hand. Those that a stream captures are launches.
#include "probe/calls/hook.hpp"
#include "probe/kernels.hpp"

namespace texcheck::probe {
namespace {

void add_node(const call& c, const auto& node) {
  CUfunction function = node.func != nullptr ? node.func : reinterpret_cast<CUfunction>(node.kern);
  const std::shared_ptr<const image> code = image_behind(c.all, function);
  if (!code || code->is_replaced()) return;
  const char* symbol = nullptr;
  if (DRIVER(cuFuncGetName)(&symbol, function) != CUDA_SUCCESS)
    DRIVER(cuKernelGetName)(&symbol, reinterpret_cast<CUkernel>(function));
  note_in_a_graph(c.all, *kernel_of(c.all, function, symbol));
}

}  // namespace

void add_graph_hooks(hook_table& table) {
  table.after_success([](const call& c, const auto& p) { add_node(c, *p.nodeParams); },
                      CU(cuGraphAddKernelNode_v2), CU(cuGraphKernelNodeSetParams_v2),
                      CU(cuGraphExecKernelNodeSetParams_v2));
  table.after_success(
      [](const call& c, const auto& p) {
        if (p.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL) add_node(c, p.nodeParams->kernel);
      },
      CU(cuGraphAddNode), CU(cuGraphAddNode_v2), CU(cuGraphNodeSetParams),
      CU(cuGraphExecNodeSetParams));
}

}  // namespace texcheck::probe
