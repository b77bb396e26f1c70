// Prints what ValueTracking knows of each integer instruction on standard input, where it is defined.
// No pass of opt prints that. Each line is: function, value, bits and sign bits, with tabs between.
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DomConditionCache.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/SourceMgr.h"

static void report(llvm::Function &function, llvm::ModuleSlotTracker &names) {
  llvm::DominatorTree dominators(function);
  llvm::AssumptionCache assumes(function);
  llvm::DomConditionCache branches;
  for (llvm::BasicBlock &block : function) {
    auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch && branch->isConditional())
      branches.registerBranch(branch);
  }
  const llvm::DataLayout &layout = function.getDataLayout();
  llvm::SimplifyQuery anywhere(layout, &dominators, &assumes);
  anywhere.DC = &branches;
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &value : block) {
      if (!value.getType()->isIntegerTy() || !dominators.isReachableFromEntry(&block))
        continue;
      llvm::outs() << function.getName() << '\t';
      value.printAsOperand(llvm::outs(), false, names);
      llvm::outs() << '\t' << llvm::computeKnownBits(&value, anywhere.getWithInstruction(&value)) << '\t'
                   << llvm::ComputeNumSignBits(&value, layout, &assumes, &value, &dominators) << '\n';
    }
}

int main() {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  auto module = llvm::parseIRFile("-", error, context);
  if (!module)
    return 1;
  llvm::ModuleSlotTracker names(module.get());
  for (llvm::Function &function : *module)
    if (!function.isDeclaration()) {
      names.incorporateFunction(function);
      report(function, names);
    }
}
