title: std::random_device fails or blocks
explanation: >-
  C++'s `std::random_device` could not deliver. Depending on the cause it throws, crashes, or waits forever.
signs:
  - random_device could not be read
  - "random_device: rdseed failed"
  - "random_device: rdrand failed"
  - pattern: 'random_device::random_device\(const std::string ?&(amp;)?\)(: device not available)?'
  - pattern: 'random_device[^\n]{0,50}device not available'
  - pattern: '\brd(seed|rand) failed'
frames:
  - random_device::_M_getval
  - random_device::_M_init
  - pattern: 'St13random_device\d+_M_(getval|init)|\b_M_getval\b|\b__x86_rd(rand|seed)'
phrases:
  - pattern: '\b(hang|hung|stuck|block|crash|segfault|sigill|sigsegv|throw|abort|freez|dies|exception)\w* [^\n.]{0,40}\brandom_device'
  - pattern: '\brandom_device\b[^\n.]{0,40}\b(hangs|blocks|crashes|throws|fails|segfaults|never returns|aborts)'
  - pattern: '\bimport(ing)? (py)?torch\b[^\n]{0,50}\b(hang|hung|freez|stuck|block|never|deadlock)\w*|\b(hang|hung|freez|stuck|deadlock)\w*[^\n]{0,40}\bimport(ing)? (of )?(py)?torch\b'
    when: '\b(after|following|once|if|when|behind) (\w+ ){0,3}(tensorflow|tf)\b|\b(tensorflow|tf)\b[^\n]{0,30}\b(first|before)\b|import tensorflow[^\n]*[\s;>]+(import|from) torch|import tensorflow[^\n]*; ?import torch'
  - pattern: '\b(hangs?|hung|freezes|stuck|never (returns|finishes|completes)|deadlocks?)\b'
    when: 'import tensorflow( as tf)?[\s;>`]+import torch([ \t]*#[^\n]*(hang|never|stuck|freez|block)|\s*["`]|(?s:.*)\b(swap\w*|revers\w+|import order|order of (the )?imports)\b)|(py)?torch (is imported )?after (importing )?tensorflow|import\w* tensorflow before (py)?torch'
beats: [illegal-instruction]
advice:
  - text: >-
      Import TensorFlow last, or use a version other than 2.12 and 2.13: those two break `random_device` in libraries
      that are loaded after them, such as PyTorch.
    when: 'tensorflow'
  - text: >-
      RDSEED runs dry when many threads ask at once. Seed one generator and share its output, or catch the exception
      and retry.
    when: 'rdseed'
  - text: Some AMD processors have a faulty RDRAND, which a BIOS or microcode update mends.
    when: '\b(amd|ryzen|epyc|threadripper)\b|rdrand failed'
  - text: Check that the process can open `/dev/urandom`, which a chroot or sandbox may hide.
    when: 'device not available|chroot|sandbox'
    not_for: windows
  - text: >-
      A static `random_device` may be in use before its constructor has run: make it a local variable of the
      function that needs it.
    when: '_GLOBAL__sub_I|static[ _]initiali'
    unless: 'tensorflow'
  - text: >-
      Two native libraries that disagree about libstdc++ can cause it: see whether loading them in the other order
      helps.
    unless: 'tensorflow|rdseed|rdrand failed|device not available|_GLOBAL__sub_I'
ask:
  - {text: the order of your imports, for: python, unless: '^\W*import \w+[^\n]*[\n;]\W*import \w|\b(after|before) (import|tensorflow|torch)|\bimport\w* \S+ (and )?(then|first|last)\b'}
  - {text: cpu, unless: tensorflow}
  - {text: versions, for: python}
threads:
  - {url: "https://github.com/pytorch/pytorch/issues/102360", title: Importing torch after TensorFlow 2.12 hangs in _M_getval, when: 'torch|tensorflow'}
  - {url: "https://github.com/tensorflow/tensorflow/issues/61741", title: "TensorFlow 2.12 and 2.13 cause it; 2.11 and the 2.15 nightlies do not", when: tensorflow}
  - {url: "https://github.com/boostorg/fiber/issues/249", title: RDSEED fails while many threads seed their generators, when: 'rdseed|rdrand failed'}
  - {url: "https://github.com/RobJinman/pro_office_calc/issues/5", title: "SIGILL in _M_getval, traced to the order of static initialisation", when: 'sigill|illegal instruction|_GLOBAL__sub_I'}
  - {url: "https://github.com/rwth-i6/returnn/issues/1339", title: "The error's message recovered in a debugger, with related threads"}
  - {url: "https://github.com/h2oai/datatable/issues/2453", title: A crash in _M_getval when two native libraries share a process}
examples:
  - {title: Worker aborts at launch, text: "terminate called after throwing an instance of 'std::runtime_error'\n  what():  random_device could not be read\nAborted"}
  - {title: "ImportError: random_device could not be read", text: Only under cron. From a terminal the same script just sits there.}
  - {title: Simulation dies with 96 threads, text: "With fewer threads it is fine.\nwhat(): random_device: rdseed failed"}
  - {title: Crash before main, text: "Program received signal SIGILL\n#0 0x00007f31 in std::random_device::_M_getval() ()\n#1 0x0000551a in _GLOBAL__sub_I_dice.cpp ()"}
  - {title: Notebook never gets past the first cell, text: "gdb shows read () called from _ZNSt13random_device9_M_getvalEv."}
  - {title: import torch hangs after import tensorflow, text: No output at all. Swapping the two lines makes it go away.}
  - {title: Start-up blocks, text: "With TensorFlow 2.13 loaded first, importing torch never returns."}
  - {title: Frozen interpreter, text: "```\nimport tensorflow\nimport torch\n```\nThe second line never returns."}
  - {title: Server throws from std::random_device on the new EPYC hosts, text: It ran for years on the older ones.}
  - {title: Jail start fails, text: "random_device::random_device(const std::string&): device not available"}
  - {title: Seeding problem, text: "On this board std::random_device blocks, so the game never shows its menu."}
look_alikes:
  - {title: Add a seed option, text: "The sampler uses std::random_device, so two runs never agree."}
  - {title: Random device errors when the USB hub is busy, text: A different camera drops out each time.}
  - {title: "Proposal: drop std::random_device", text: "In theory random_device throws on platforms with no entropy source."}
