title: Segmentation fault
kind: symptom
signs:
  - text: Segmentation fault
  - pattern: '\bSIGSEGV\b'
    unless: 'handle SIGSEGV|SIGSEGV,? SIG[A-Z]+|SIG[A-Z]+,? SIGSEGV|SIGSEGV: \['
  - {text: EXC_BAD_ACCESS, unless: SIGBUS}
  - EXCEPTION_ACCESS_VIOLATION
  - pattern: 'STATUS_ACCESS_VIOLATION|AccessViolationException|(fatal exception|exception|error): access violation|access violation (reading|writing|executing|at address)'
  - pattern: '\b(0x)?C0000005\b|-1073741819\b|\b3221225477\b'
  - pattern: '\b(exit(ed|s)?|return(ed)?|status|code)[ _]?(with )?(exit )?(code|status|value)?[:=]? ?\(?(139|-11)\b'
    unless: 'rc ?= ?-11|errno|EAGAIN|\bCL_|opencl|http'
  - pattern: '\bsignal:? \(?11\b|\bsegfault at [0-9a-f]+ ip\b|Sanitizer: SEGV|\bSEGV_(MAPERR|ACCERR)|status=11/SEGV'
  - pattern: 'violaci[oó]n de segmento|fallo de segmentaci[oó]n|Speicherzugriffsfehler|erreur de segmentation|ошибка сегмент(ирования|ации)|falha de segmenta[cç][aã]o|errore di segmentazione|naruszenie ochrony pamięci|段错误|段錯誤|セグメンテーション ?(違反|フォ)|セグフォ|세그폴트|세그멘테이션 오류'
phrases:
  - pattern: '\bseg(ment)?[- .]{0,2}fault(s|ed|ing)?\b|\bsegv\b|\bsegmentation (error|violation)|\baccess violation\b|сегфолт|\bspeicherzugriffsverletzung|\bzugriffsverletzung|访问冲突'
unless: 'panic: runtime error: invalid memory address'  # Go's null pointer exception
# People call any crash a segfault.
contradicted_by: 'terminate called |terminating (with|due to) uncaught|panicked at|\bSIGABRT\b|Abort trap|Aborted \(core|Assertion .{1,200} failed'
stack:
  - {text: "Paste the top of the `hs_err_pid*.log` file that the JVM wrote, down to the native frames.", for: java, not_for: [native-trace, android]}
  - {text: "Run `adb logcat -b crash -d` after the crash and paste the backtrace.", for: android, not_for: native-trace}
  - {text: "Run it as `python -X faulthandler your_script.py` and paste the stack that it prints.", for: python, not_for: trace}
  - {text: "Run it as `cdb -g -c \"k;q\" PROGRAM ARGS` (from Debugging Tools for Windows) and paste the stack.", for: windows, not_for: trace}
  - {text: "Run it as `lldb -b -o run -k bt -- PROGRAM ARGS` and paste the backtrace.", for: macos, not_for: trace}
  - {text: "Run it as `gdb -batch -ex run -ex bt --args PROGRAM ARGS` and paste the backtrace.", for: linux, not_for: trace, unless: 'c0000005|access violation'}
advice:
  - text: Try the newest release in a clean environment, since binaries built for other library versions often crash like this.
    for: python
    when: '\A[^\n]*(import|install|upgrad|updat)|\b(after|since) (upgrad|updat|install)|\b(on|at|during|when|while) import'
    unless: '(fresh|clean|new) (conda |virtual ?)?(env|venv|install)|nightly|latest'
examples:
  - {title: Converter dies on one file, text: "$ ./convert scan.tif\nSegmentation fault (core dumped)"}
  - {title: Segfault when the window is resized, text: Every time on Wayland.}
  - {title: Script ends without a message, text: "Process finished with exit code -1073741819 (0xC0000005)"}
  - {title: Container restarts, text: "The pod exited with code 139 and left no log."}
  - {title: Crash in the second pass, text: "*** SIGSEGV (@0x18) received by PID 77 (TID 0x7f10) from PID 24; stack trace: ***"}
  - {title: App quits on launch, text: "Exception Type: EXC_BAD_ACCESS (SIGSEGV)"}
  - {title: Absturz beim Start, text: "Es erscheint nur Speicherzugriffsfehler (Speicherabzug geschrieben)"}
  - {title: 推理崩溃, text: 运行几秒后提示段错误，没有别的信息。}
  - {title: Empty input, text: "Passing a zero-length array makes the interpreter segfault."}
  - {title: Upgrade broke our bindings, text: "Now I get a seg fault as soon as the handle is freed."}
  - {title: Negative sizes are not checked, text: "The following call segfaults."}
  - {title: Plugin crash, text: "The host dies with an access violation when I unload the plugin."}
  - {title: Missing validation in the pooling op, text: "A huge stride causes a segfault instead of an exception."}
  - {title: Reading a corrupt archive, text: "Segfault with the attached file."}
  - {title: Lock op accepts any resource as its mutex, text: "On another machine this leads to a segfault."}
  - {title: Unit test fails on big-endian machines, text: "When the test runs, it seg faults."}
  - {title: Crash when a moved value is used in a closure, text: "This program segfaults on both versions."}
  - {title: Library cannot be unloaded and loaded again, text: "The second call ends in an access violation."}
  - {title: Custom gradient with the wrong arity, text: "With three outputs it segfaults."}
look_alikes:
  - {title: Signal handlers and thread locals, text: "Expected result: a panic or a segfault."}
  - {title: Segmentation masks are shifted, text: The image segmentation output is off by one pixel.}
  - {title: "Docs: how to debug a segfault", text: A page on gdb would help newcomers.}
  - {title: Process is killed, text: "There is no segmentation fault, it just says Killed (exit 137)."}
  - {title: Redesign the allocator interface, text: "Unsafe code that gets this wrong will segfault, so the types should rule it out."}
  - {title: Guard pages for worker stacks, text: "The idea is to turn an overflow into a segfault rather than silent corruption."}
