R"lore(
# The search's words, and what they gained on programs that docs/performance.md names.
# bench/shrink_learn.py writes the figures and the orders. No word may be taken out, since lock
# files hold them.
#
# module or start, column, words: the order that a search begins with, for a module or a function.
#   A column's first start is the usual one, and its fourth is what -Oz runs and the opening omits.
# function, opening or closing, whom it is for, three figures, word: an edit, and the thousandths
#   of a size that a try of it gains, in the columns x86, other and instructions. A dash leaves it out.
# action, whom it is for, word: a step of the random search.
#
# A word is for any target, for x86, for arm, for bare metal, or for a search that is tested.
module x86 default<Oz> !loop-sink !div-rem-pairs !loop-load-elim !loop-vectorize !loop-distribute !loop-unroll !vector-combine !simple-loop-unswitch !licm !indvars !gvn !loop-rotate !reassociate !loop-idiom !mldst-motion !slp-vectorizer !loop-unroll-full !constraint-elimination -simplifycfg-sink-common=false functions mergefunc globaldce constmerge rel-lookup-table-converter
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine +frame-pointer=all !early-machine-loop-invariant-code-motion !branch-probability-basic-block-placement -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine !early-machine-loop-invariant-code-motion -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize !machine-common-subexpression-elimination -regalloc-csr-first-time-cost=30000 !branch-probability-basic-block-placement
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine loop(canon-freeze,loop-reduce)@lsr-insns-cost=false !early-machine-loop-invariant-code-motion !branch-probability-basic-block-placement -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize +branch-weights=6 -misched=ilpmax
start x86 instcombine<no-verify-fixpoint> jump-threading simplifycfg<switch-range-to-icmp> reassociate constraint-elimination loop-mssa(licm<allowspeculation>) loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(indvars) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> loop(canon-freeze,loop-reduce) +frame-pointer=all
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=40@unroll-optsize-threshold=40 mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine loop(canon-freeze,loop-reduce)@lsr-insns-cost=true +frame-pointer=all !early-machine-loop-invariant-code-motion -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize +branch-weights=5 !codegen-prepare
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine +frame-pointer=all !early-machine-loop-invariant-code-motion -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize +branch-weights=2
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine loop(loop-unroll-full)@unroll-threshold=40@unroll-optsize-threshold=40 +frame-pointer=all !early-machine-loop-invariant-code-motion !branch-probability-basic-block-placement -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 +branch-weights=6 !codegen-prepare
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) loop(canon-freeze,loop-reduce)@lsr-setupcost-depth-limit=0 speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine +frame-pointer=all !early-machine-loop-invariant-code-motion -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize -regalloc-csr-first-time-cost=30000
start x86 jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion sccp bdce instcombine<no-verify-fixpoint> loop-mssa(licm<no-allowspeculation>) speculative-execution jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> gvn<no-pre> slp-vectorizer simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60 instsimplify vector-combine +frame-pointer=all !branch-probability-basic-block-placement -tail-merge-size=1 -join-splitedges=true -optsize-jump-table-density=70 !x86-lea-fixup -x86-br-merging-base-cost=-1 +tune-cpu=k8 -pre-RA-sched=list-hybrid -greedy-reverse-local-assignment=true -min-jump-table-entries=8 !x86-lea-optimize -regalloc-csr-first-time-cost=100000 -machine-sink-split=false
module other default<Oz> !loop-sink !div-rem-pairs !loop-load-elim !loop-vectorize !loop-distribute !loop-unroll !vector-combine !simple-loop-unswitch !licm !indvars !gvn !loop-rotate !reassociate !loop-idiom !mldst-motion !slp-vectorizer !loop-unroll-full !constraint-elimination !instcombine -simplifycfg-sink-common=false -inline-call-penalty=10 functions -outliner-benefit-threshold=9 mergefunc globaldce constmerge
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion instcombine<no-verify-fixpoint>@instcombine-negator-enabled=false loop(canon-freeze,loop-reduce)@lsr-exp-narrow=true gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) instcombine<no-verify-fixpoint> +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 !machine-common-subexpression-elimination !codegen-prepare +branch-weights=6
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) instcombine<no-verify-fixpoint> +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 -machine-sink-split=false -pre-RA-sched=source +branch-weights=6 -grow-region-complexity-budget=0
start other instcombine<no-verify-fixpoint> jump-threading simplifycfg<switch-range-to-icmp> reassociate constraint-elimination loop-mssa(licm<allowspeculation>) loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(indvars) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp> loop(canon-freeze,loop-reduce) +frame-pointer=none
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) instcombine<no-verify-fixpoint>@instcombine-negator-enabled=false +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -disable-shifter-op=true !branch-probability-basic-block-placement
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) loop(canon-freeze,loop-reduce)@lsr-preferred-addressing-mode=postindexed loop(loop-unroll-full)@unroll-threshold=40@unroll-optsize-threshold=40 +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 +branch-weights=3 -join-globalcopies=true -disable-shifter-op=true
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) +frame-pointer=none -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 +branch-weights=5 -grow-region-complexity-budget=0 !arm-pre--register-allocation-load---store-optimization-pass
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 !machine-code-sinking +branch-weights=6
start other jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full) mldst-motion instcombine<no-verify-fixpoint> gvn<no-pre> sccp bdce jump-threading correlated-propagation adce dse simplifycfg<bonus-inst-threshold=4;no-keep-loops> loop-mssa(licm<no-allowspeculation>) +frame-pointer=none !early-machine-loop-invariant-code-motion -tail-merge-size=1 -static-likely-prob=99 -optsize-jump-table-density=70 -regalloc-csr-first-time-cost=10000 -grow-region-complexity-budget=0 +branch-weights=4
module instructions default<Oz> !loop-sink !div-rem-pairs !loop-load-elim !loop-vectorize !loop-distribute !loop-unroll !vector-combine !simple-loop-unswitch !indvars !gvn !jump-threading !reassociate !loop-idiom !mldst-motion !slp-vectorizer !loop-unroll-full !constraint-elimination -phi-node-folding-threshold=0 -simplifycfg-branch-fold-threshold=0 !licm !correlated-propagation functions mergefunc globaldce constmerge
start instructions jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions simplifycfg<switch-range-to-icmp> constraint-elimination loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine loop(indvars)@disable-lftr=true@replexitval=never sccp bdce instcombine<no-verify-fixpoint> correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-8@slp-min-reg-size=16@slp-max-reg-size=512
start instructions jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=100@unroll-optsize-threshold=100 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine loop(indvars) sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions instcombine<no-verify-fixpoint> jump-threading simplifycfg<switch-range-to-icmp> reassociate constraint-elimination loop-mssa(licm<allowspeculation>) loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(indvars) loop(loop-deletion) loop(loop-unroll-full) mldst-motion gvn sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<switch-range-to-icmp>
start instructions jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=100@unroll-optsize-threshold=100 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions jump-threading constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine loop(indvars)@disable-lftr=true sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<no-allowspeculation>) loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine sccp bdce instcombine<no-verify-fixpoint> correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
start instructions jump-threading simplifycfg<switch-range-to-icmp> constraint-elimination loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true loop(loop-rotate<no-header-duplication>) instcombine<no-verify-fixpoint> loop(loop-idiom) loop(loop-deletion) loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15 mldst-motion<split-footer-bb> gvn<no-pre> vector-combine sccp bdce instcombine<no-verify-fixpoint> jump-threading correlated-propagation adce dse simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts> instcombine<no-verify-fixpoint> div-rem-pairs simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30 early-cse<memssa> slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
function any 1.1 16.0 0.2 instcombine<no-verify-fixpoint>
function any 0.8 10.0 0.1 instcombine<no-verify-fixpoint>@instcombine-code-sinking=false
function any 0.7 10.0 0.1 instcombine<no-verify-fixpoint>@instcombine-negator-enabled=false
function any 0.1 0.0 0.0 aggressive-instcombine
function any 0.0 0.0 0.0 instsimplify
function any 0.1 0.1 0.1 simplifycfg
function any 0.0 0.0 0.2 simplifycfg<switch-range-to-icmp>
function any 0.0 0.1 0.1 simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>
function any 0.2 0.1 0.0 simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>
function any 0.1 0.1 0.1 simplifycfg<hoist-common-insts>
function any 0.0 0.1 0.1 simplifycfg<sink-common-insts>
function any 0.0 0.1 0.1 simplifycfg<no-keep-loops>
function any 0.1 0.1 0.1 simplifycfg<no-speculate-blocks>
function any 0.0 0.1 0.1 simplifycfg<no-speculate-blocks;hoist-common-insts;sink-common-insts;no-keep-loops>
function any 0.1 0.1 0.1 simplifycfg<switch-to-lookup>
function any 0.1 0.1 0.1 simplifycfg<forward-switch-cond>
function any 0.1 0.1 0.0 simplifycfg<bonus-inst-threshold=4;no-keep-loops>
function any 0.1 0.1 0.1 simplifycfg<bonus-inst-threshold=0>@simplifycfg-branch-fold-threshold=0
function any 0.0 0.1 0.1 simplifycfg<hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=8@two-entry-phi-node-folding-threshold=16
function any 0.1 0.1 0.1 simplifycfg@phi-node-folding-threshold=4@two-entry-phi-node-folding-threshold=8
function any 0.1 0.1 0.1 simplifycfg@phi-node-folding-threshold=0@two-entry-phi-node-folding-threshold=0@speculate-one-expensive-inst=false
function any 0.1 0.1 0.1 simplifycfg@simplifycfg-merge-cond-stores-aggressively=true
function any 0.1 0.1 0.1 simplifycfg<hoist-common-insts>@simplifycfg-hoist-common-skip-limit=200
function any 0.0 0.0 0.0 sroa
function any 0.1 0.1 0.0 early-cse
function any 0.2 0.2 0.0 early-cse<memssa>
function any 0.5 1.3 0.6 gvn
function any 0.6 0.8 0.2 gvn<no-pre>
function any 0.1 0.3 0.0 gvn<no-load-pre>
function any 0.1 0.2 0.0 gvn<no-pre;no-load-pre>
function any 0.7 0.6 0.2 gvn<no-memdep>
function any 0.0 0.0 0.0 sccp
function any 0.0 0.0 0.0 bdce
function any 0.0 0.0 0.0 adce
function any 0.0 0.1 0.0 dse
function any 0.0 0.0 0.0 memcpyopt
function any 0.0 0.1 0.1 mldst-motion
function any 0.0 0.0 0.1 mldst-motion<split-footer-bb>
function any 0.2 0.1 1.1 jump-threading
function any 0.1 0.1 0.0 jump-threading@jump-threading-threshold=0
function any 0.2 0.1 0.0 jump-threading@jump-threading-threshold=1
function any 0.3 0.0 0.0 jump-threading@jump-threading-threshold=10
function any 0.0 0.1 0.0 correlated-propagation
function any 0.0 0.0 0.0 constraint-elimination
function any 0.3 0.8 0.1 reassociate
function any 2.2 0.0 0.0 loop-mssa(licm<allowspeculation>)
function any 1.4 0.6 0.5 loop-mssa(licm<no-allowspeculation>)
function any 0.3 0.0 1.0 loop-mssa(licm<allowspeculation>)@disable-licm-promotion=true
function any 0.1 0.4 0.0 loop(loop-rotate<no-header-duplication>)
function any 0.0 0.1 0.0 loop(loop-rotate<header-duplication>)
function any 0.0 0.1 0.0 loop(loop-rotate<header-duplication>)@rotation-max-header-size=3
function any 0.8 0.4 1.4 loop(indvars)
function any 0.7 0.4 0.0 loop(indvars)@indvars-widen-indvars=false
function any 1.4 0.4 1.7 loop(indvars)@disable-lftr=true
function any 0.9 0.5 1.2 loop(indvars)@replexitval=never
function any 0.7 0.4 1.2 loop(indvars)@replexitval=always
function any 0.0 0.0 0.0 loop(loop-idiom)
function any 0.0 0.0 0.0 loop(loop-deletion)
function any 0.0 0.0 0.0 loop(loop-instsimplify)
function any 0.0 0.0 0.0 loop(loop-simplifycfg)
function any 0.0 0.0 0.0 loop(simple-loop-unswitch)
function any 0.0 0.0 0.0 loop(loop-unroll-full)
function any 2.4 1.4 1.5 loop(loop-unroll-full)@unroll-threshold=40@unroll-optsize-threshold=40
function any 0.0 0.0 0.0 div-rem-pairs
function any 0.0 0.0 0.0 vector-combine
function any 0.5 0.0 0.3 slp-vectorizer
function any 0.0 0.0 0.1 slp-vectorizer@slp-threshold=-4
function any 0.0 0.0 0.2 slp-vectorizer@slp-threshold=3
function any 0.1 0.4 0.0 speculative-execution
function any 2.5 2.2 0.3 loop(canon-freeze,loop-reduce)
function any 2.5 0.8 - loop(canon-freeze,loop-reduce)@lsr-insns-cost=true
function any 2.4 2.2 - loop(canon-freeze,loop-reduce)@lsr-insns-cost=false
function any 2.4 2.1 - loop(canon-freeze,loop-reduce)@lsr-drop-solution=true
function any 2.6 3.2 - loop(canon-freeze,loop-reduce)@lsr-preferred-addressing-mode=postindexed
function any 2.5 2.3 - loop(canon-freeze,loop-reduce)@lsr-preferred-addressing-mode=preindexed
function any 2.0 1.5 - loop(canon-freeze,loop-reduce)@lsr-complexity-limit=16
function any 2.5 1.9 - loop(canon-freeze,loop-reduce)@lsr-exp-narrow=true
function any 2.5 2.2 - loop(canon-freeze,loop-reduce)@lsr-setupcost-depth-limit=0
function any 0.1 0.1 0.1 simplifycfg<switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=30@two-entry-phi-node-folding-threshold=60
function any - - 0.8 slp-vectorizer@slp-threshold=-20
function any - - 2.1 slp-vectorizer@slp-threshold=-8@slp-min-reg-size=16@slp-max-reg-size=512
function any - - 0.0 slp-vectorizer@slp-threshold=-2@slp-min-reg-size=16@slp-max-reg-size=512
function any - - 0.1 simplifycfg<bonus-inst-threshold=30;no-keep-loops;hoist-common-insts;sink-common-insts>@phi-node-folding-threshold=200@two-entry-phi-node-folding-threshold=400@max-speculation-depth=40@simplifycfg-branch-fold-threshold=30
function any - - 0.0 loop(loop-idiom)@use-lir-code-size-heurs=false
function any - - 0.0 loop(loop-unroll-full)@unroll-threshold=15@unroll-optsize-threshold=15
function any - - 3.2 loop(loop-unroll-full)@unroll-threshold=100@unroll-optsize-threshold=100
function any - - 1.6 loop(indvars)@disable-lftr=true@replexitval=never
function tested 1.9 1.4 2.1 gvn-hoist
function tested 1.1 2.2 4.1 gvn-sink
function tested 0.3 0.3 0.2 newgvn
function tested 0.7 0.3 0.0 sink
function tested 0.0 0.0 0.0 slsr
function tested 0.2 0.0 0.1 nary-reassociate
function tested 1.2 2.8 0.7 separate-const-offset-from-gep
function tested 0.0 0.0 0.0 mergereturn
function tested 0.9 1.3 0.0 lower-switch
function tested 0.0 0.1 0.0 flatten-cfg
function any - 0.1 - !constant-hoisting
function any 5.8 1.6 - !codegen-prepare
function any 0.2 0.0 - !early-tail-duplication
function any 2.0 1.3 - !early-machine-loop-invariant-code-motion
function any 3.0 4.1 - !machine-common-subexpression-elimination
function any 1.6 2.6 - !machine-code-sinking
function any 0.4 - - !machine-instruction-scheduler
function any 0.0 - - !postra-machine-sink
function any 0.0 0.0 - !shrink-wrapping-analysis
function any 3.5 2.1 - !branch-probability-basic-block-placement
function any 0.0 0.1 - -tail-merge-size=1
function any 0.0 0.1 - -tail-merge-size=2
function any 0.0 0.6 - -force-precise-rotation-cost=true
function any 0.0 0.3 - -static-likely-prob=50
function any 0.0 0.3 - -static-likely-prob=99
function any 0.0 1.3 - -enable-ext-tsp-block-placement=true
function any 1.6 - - -pre-RA-sched=list-burr
function any 0.1 0.4 - -pre-RA-sched=list-hybrid
function any 0.7 0.4 - -pre-RA-sched=list-ilp
function any - 1.0 - -pre-RA-sched=source
function any - 0.8 - -enable-misched=true
function any 0.2 - - -misched-topdown=true
function any 0.0 - - -misched-bottomup=false
function any 1.8 - - -misched=ilpmin
function any 1.3 - - -misched=ilpmax
function any 0.3 - - -combiner-global-alias-analysis=true
function any 0.2 0.0 - -split-spill-mode=size
function any 0.0 0.5 - -split-spill-mode=default
function any 0.3 0.7 - -greedy-reverse-local-assignment=true
function any 1.1 3.1 - -regalloc-csr-first-time-cost=10000
function any 3.1 0.9 - -regalloc-csr-first-time-cost=100000
function any 0.5 3.5 - -grow-region-complexity-budget=0
function any 0.0 0.8 - -join-splitedges=true
function any 0.2 - - -join-globalcopies=false
function any - 0.9 - -join-globalcopies=true
function any 0.1 - - -terminal-rule=true
function any 0.0 - - -twoaddr-reschedule=false
function any 0.6 0.5 - -phi-elim-split-all-critical-edges=true
function any 0.5 0.7 - -disable-phi-elim-edge-splitting=true
function any 0.0 0.0 - -no-phi-elim-live-out-early-exit=true
function any 1.0 2.4 - -machine-sink-split=false
function any 0.4 - - -machine-sink-split-probability-threshold=100
function tested 0.0 0.0 - -sink-insts-to-avoid-spills=true
function any 0.3 - - -disable-cgp-ext-ld-promotion=true
function any 0.7 0.2 - -disable-preheader-prot=true
function any - 0.0 - -enable-andcmp-sinking=false
function any 0.0 0.3 - -cgp-max-address-users-to-scan=0
function any 0.0 1.4 - -consthoist-gep=true
function any - 0.0 - -min-jump-table-entries=2
function any 0.0 0.1 - -min-jump-table-entries=8
function any 0.0 0.1 - -min-jump-table-entries=1000
function any 0.0 1.0 - -optsize-jump-table-density=70
function any 0.7 1.4 - +minsize=false
function any 1.4 1.7 - +branch-weights=even
function any 1.4 2.5 - +branch-weights=1
function any 2.3 2.5 - +branch-weights=2
function any 1.5 2.3 - +branch-weights=3
function any 2.2 4.4 - +branch-weights=4
function any 2.2 3.1 - +branch-weights=5
function any 2.1 4.1 - +branch-weights=6
function any 2.6 1.2 - -regalloc-csr-first-time-cost=30000
function any 0.0 0.0 - -static-likely-prob=90
function x86 0.0 - - !live-range-shrink
function x86 0.8 - - !x86-lea-optimize
function x86 0.0 - - !x86-optimize-call-frame
function x86 0.2 - - !x86-lea-fixup
function x86 0.0 - - -x86-br-merging-base-cost=-1
function x86 24.1 - - +frame-pointer=all
function x86 0.5 - - +tune-cpu=k8
function x86 0.5 - - +tune-cpu=znver3
function x86 0.0 - - +tune-cpu=i386
function x86 0.4 - - +tune-cpu=atom
function x86 0.4 - - +tune-cpu=btver2
function x86 0.4 - - +tune-cpu=silvermont
function arm - 1.3 - !arm-pre--register-allocation-load---store-optimization-pass
function arm - 0.0 - !post-ra-top-down-list-latency-scheduler
function arm - 2.5 - -disable-shifter-op=true
function bare - 0.1 - +frame-pointer=none
opening any - - 1.7 !simplifycfg
opening any 1.6 0.0 0.0 !licm
opening any 0.0 1.1 0.0 !indvars
opening any 0.1 0.6 0.0 !gvn
opening any 0.1 1.0 0.3 !jump-threading
opening any 0.0 0.0 0.0 !loop-rotate
opening any 0.1 0.0 0.5 !reassociate
opening any 0.0 0.0 0.0 !loop-idiom
opening any 0.0 0.0 0.0 !mldst-motion
opening any 0.0 0.0 0.0 !loop-unroll-full
opening any 0.0 0.0 0.0 !slp-vectorizer
opening any 0.1 0.0 0.0 !correlated-propagation
opening any 5.9 0.4 0.1 !early-cse
opening any 0.0 2.0 0.4 !instcombine
opening any 0.0 0.3 0.0 !memcpyopt
opening any 0.1 0.0 2.9 !aggressive-instcombine
opening any 0.0 0.0 0.0 !loop-simplifycfg
opening any 0.0 0.0 0.0 !constraint-elimination
opening any 0.0 0.0 0.0 !infer-alignment
opening any 0.1 0.0 0.3 -instcombine-code-sinking=false
opening any 2.5 0.8 0.0 -simplifycfg-sink-common=false
opening any 0.1 0.0 0.0 -simplifycfg-hoist-common=false
opening any 0.0 0.0 0.2 -phi-node-folding-threshold=0
opening any 0.1 0.6 0.3 -two-entry-phi-node-folding-threshold=0
opening any 0.2 0.3 0.8 -simplifycfg-branch-fold-threshold=0
opening any 0.0 0.0 0.0 -simplifycfg-merge-cond-stores=false
opening any 0.0 0.0 0.0 -speculate-one-expensive-inst=false
opening any 0.0 0.0 0.0 -switch-to-lookup=false
opening any 0.0 0.0 0.0 -forward-switch-cond=false
opening any 0.2 0.0 0.0 -max-switch-cases-per-result=0
opening any 0.0 0.0 0.0 -inline-threshold=-10
opening any 1.8 0.6 0.0 -inline-threshold=15
opening any 2.1 0.0 0.0 -inline-threshold=40
opening any 0.0 0.4 0.0 -inline-call-penalty=10
opening any 0.0 0.9 0.0 -inline-call-penalty=0
opening any 0.0 0.8 0.0 -inline-memaccess-cost=3
opening any 0.0 0.1 0.0 cgscc(argpromotion),function(sroa)
opening any 0.5 0.5 0.5 ipsccp,deadargelim
opening any 0.0 0.0 0.0 globalopt,function(sroa)
opening any 0.0 0.0 0.0 mergefunc,globaldce
opening any 0.5 0.4 0.2 scc-oz-module-inliner
closing any 0.0 0.0 0.0 mergefunc
closing any 0.0 0.0 0.0 globalopt
closing any 0.0 0.0 0.0 deadargelim
closing tested 10 0.0 - -enable-machine-outliner=always
closing any - 0.3 - -machine-outliner-reruns=2
closing any - 0.0 - -outliner-benefit-threshold=4
closing any 0.4 0.0 - -outliner-benefit-threshold=9
closing any - 0.0 - -outliner-benefit-threshold=20
closing any - 0.0 - -outliner-benefit-threshold=30
closing any - 0.0 - -global-merge-on-const=true
closing any - 0.0 - -global-merge-group-by-use=false
closing any - 0.8 - -global-merge-ignore-single-use=false
closing any - 0.0 - -global-merge-max-offset=4095
closing any - 0.0 - -global-merge-max-offset=1020
closing tested 0.0 0.2 6.8 iroutliner
closing tested 0.1 0.1 0.1 attributor
closing tested 2.3 0.7 - -enable-ipra=true
action any adce
action any aggressive-instcombine
action any alignment-from-assumptions
action any always-inline
action any argpromotion
action any bdce
action any simplifycfg
action any callsite-splitting
action any called-value-propagation
action any canonicalize-aliases
action any consthoist
action any constmerge
action any correlated-propagation
action any deadargelim
action any dse
action any div-rem-pairs
action any early-cse<memssa>
action any early-cse
action any elim-avail-extern
action any float2int
action any forceattrs
action any inline
action any gvn
action any globaldce
action any globalopt
action any globalsplit
action tested hotcoldsplit
action any ipsccp
action any loop(indvars)
action any inferattrs
action any inject-tli-mappings
action any instsimplify
action any instcombine<no-verify-fixpoint>
action any jump-threading
action any lcssa
action any loop-mssa(licm<allowspeculation>)
action any libcalls-shrinkwrap
action any loop(loop-deletion)
action any loop-distribute
action any loop(loop-idiom)
action any loop(loop-instsimplify)
action any loop-load-elim
action any loop(loop-rotate<header-duplication>)
action any loop(loop-simplifycfg)
action any loop-simplify
action any loop-sink
action any loop(canon-freeze,loop-reduce)
action any loop-unroll
action any loop(simple-loop-unswitch)
action any loop-vectorize
action any lower-constant-intrinsics
action any lower-expect
action any memcpyopt
action any mergefunc
action any mergeicmps
action any mldst-motion
action any name-anon-globals
action any partially-inline-libcalls
action any function-attrs
action any mem2reg
action any reassociate
action any rpo-function-attrs
action any sccp
action any slp-vectorizer
action any sroa
action any speculative-execution
action any tailcallelim
action tested attributor
action tested break-crit-edges
action tested dce
action tested reg2mem
action tested flatten-cfg
action tested gvn-hoist
action tested guard-widening
action tested irce
action tested infer-address-spaces
action tested load-store-vectorizer
action tested loop-data-prefetch
action tested loop-fusion
action tested loop(loop-interchange)
action tested loop(loop-predication)
action tested loop(loop-unroll-and-jam)
action tested loop(loop-versioning-licm)
action tested loop-versioning
action tested lower-switch
action tested nary-reassociate
action tested newgvn
action tested partial-inliner
action tested scalarizer
action tested separate-const-offset-from-gep
action tested sink
action tested slsr
action tested strip-dead-prototypes
action tested mergereturn
)lore"
