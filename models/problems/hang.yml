title: Hang
kind: symptom
explanation: >-
  The program stops making progress without an error. That has many possible causes, and a stack taken while it is
  stuck tells them apart.
phrases:
  - pattern: '\b(hangs?|hanged|hanging|hung)\b'
    unless: 'hang(ing|s)?[ -](indent|punctuation|paren|brace|comma|out\b|around|off\b|over\b|together|on to\b)|low.hanging|the hang of|socket hang|hang on[,.!]|(remote|peer|server|end|client|caller) (has )?hung up|hang.?(up|ing up) (the|a) (call|phone)|left hanging|hung_task_timeout|\bsighup'
  - pattern: '\bdead-? ?lock(s|ed|ing)?\b|\blivelock'
    unless: 'deadlock (found|detected) when trying|to avoid deadlocks|may lead to deadlocks'
  - pattern: '\b(freezes|froze|freezed|(is|are|gets?|got|becomes?|stays?|remains?|seems?|completely|totally|just|appears?) frozen|(keeps?|is|was|starts?|system|computer|pc|app|ui|gui) freezing|(will|to|would|then|and|system|computer|pc|ui|gui|app|random|complete|total|a) freeze|freez(e|ing) (on|at|when|after|during|while|up))\b'
    unless: 'fr(ee|o)z\w*[ _]((up|the|a|an|my|our|all|some|its|this|that|these|those|first|last|whole|entire|trained|pre-?trained|keras|tf|tensorflow|base|inference|saved|certain|specific|part|of|it|and|then) )*(graph|model|layer|weight|param|variable|backbone|encoder|batch|bn\b|network|checkpoint|ckpt|pb\b|object|column|row|pane|header|version|dependenc|requirement|session|embedding|time|array|clock)|\b(layer|weight|parameter|variable|backbone|encoder|graph|model|object|column|row|header|embedding|array|dataclass|string|api|branch)s? (\w+ ){0,2}(frozen|freezed)|(pip|code|feature|string) freeze|freeze_|frozen[_ .](graph|model|pb)|unfr(ee|o)z|trainable|requires_grad|(want|how|able|trying|try|tried|need|way|like|order|used?|possible) to freeze|\b(i|we) (have |then )?(froze|freezed)'
  - pattern: '\bstuck\b|\bstucks\b|\bstucked\b'
    unless: '\b(i|we|im|i.m|we.re|i.ve|we.ve|me|am)( \w+){0,3} stuck|\b(loss|accuracy|acc|value|score|key|cursor|version|metric|rate)s? (\w+ ){0,4}stuck|stuck (with|using)\b|stuck (on|at|in) (this|that|it\b|the same|an? (error|issue|problem|old)|(a )?local|version|tf|python|\d\.\d)|^\W*(been |still |totally |really )?stuck (here|for days)'
  - pattern: '\b(stalls|stalled|stalling|a stall|(to|will) stall)\b'
    unless: '\b(loss|accuracy|pr|discussion|work|effort|pipeline|rfc)s? (\w+ ){0,2}stall'
  - pattern: '\bnever (returns|returned|finishes|completes|terminates|exits|ends|comes back|wakes up)\b|\b(does not|doesn.t|won.t) (ever )?(terminate|ever return|ever finish)\b'
    unless: 'never return(s|ed) (an?|the|any\w*|null|none|true|false|nan|\d|empty|more|less|zero)\b'
  - pattern: '\b(stops?|stopped|quits?) (responding|making (any )?progress|progressing|advancing)|\b(becomes?|became|goes|went|is|gets|completely|totally|turns) (unresponsive|non-?responsive)|\b(is|says|shows|goes) "?not responding|\bmakes no (further |more )?progress'
  - pattern: '\b(blocks?|blocked|blocking|waits?|waiting|spins?|spinning|loops?|looping|sits?( there)?|runs?|running|sleeps?) (\w+ ){0,2}(forever|indefinitely|endlessly)|\b(into|enters?|in|causes?|triggers?) an? (infinite|endless) loop|\A[^\n]*\b(infinite|endless) loop'
  - pattern: '\bctrl ?[-+] ?c (does not|doesn.t|does nothing|has no effect|is ignored|won.t|cannot|can.t)|\b(ignores|does not (react|respond) to|deaf to) ctrl ?[-+] ?c'
    when: '\b(idle|no (more|further|new) (output|log)|nothing (more|else|further|happens)|sits|stops|silent|0 ?%)'
  - pattern: '\b(no (more|further|new) (output|logs?|log lines|progress)|nothing (more|else|further) (is|gets) (printed|logged)|(log|output|progress bar|training) (just |simply )?(stops|goes (quiet|silent)))\b'
    when: '\b(idle|still (alive|running|there)|stays alive|(never|not|n.t) exit|(have|had|need) to kill|kill -9|for hours|overnight|\b0 ?%)'
  - pattern: '卡住|卡死|卡在|假死|死锁|死鎖|无响应|没有响应|一直不动|フリーズ|ハング(する|し|ア)|固ま(る|り|っ)|応答しな|応答なし|デッドロック|멈춥|멈춤|멈춰|멈추|먹통'
  - pattern: 'завис(ает|ают|ани|ла|ло|нет|[\s.,!]|$)|виснет|не отвечает|перестает отвечать'
  - pattern: '\b(no responde|deja de responder|se (cuelga|congela|bloquea|queda (colgad|congelad|bloquead|pillad|parad)\w+)|trava(ndo|do|da)?|congela|não responde|se fige|se bloque|reste (bloqu|fig)|ne répond plus|hängt(?: sich| fest|\.)|friert|reagiert nicht mehr|bleibt (\w+ ){0,4}(hängen|stehen)|si blocca|zawiesza)'
stack:
  - {text: "While it is stuck, run `py-spy dump --pid PID` and paste the output.", for: python, not_for: trace}
  - {text: "While it is stuck, run `jstack PID` and paste the whole dump.", for: java, not_for: [trace, android]}
  - {text: "While it is stuck, run `adb bugreport` and paste the app's thread stacks from it.", for: android, not_for: trace}
  - {text: "While it is stuck, run `kill -QUIT PID`, which prints every goroutine and ends it, and paste the output.", for: go, not_for: [trace, windows]}
  - {text: "While it is stuck, run `dotnet-stack report -p PID` and paste the output.", for: dotnet, not_for: trace}
  - {text: "While it is stuck, run `rbspy snapshot --pid PID` and paste the output.", for: ruby, not_for: trace}
  - {text: "Start it with `node --inspect`, pause it from `chrome://inspect` while it is stuck, and paste the call stack.", for: node, not_for: trace}
  - {text: "With the browser's developer tools open, press pause in the debugger while it is stuck, and paste the call stack.", for: browser, not_for: trace}
  - {text: "While it is stuck, run `sample PID` and paste the output.", for: macos, not_for: trace}
  - {text: "While it is stuck, run `cdb -pv -p PID -c \"~*k;q\"` (from Debugging Tools for Windows) and paste the output.", for: windows, not_for: trace}
  - {text: "While it is stuck, run `gdb -p PID -batch -ex 'thread apply all bt'` and paste the output.", for: linux, not_for: trace}
  - {text: "While it is stuck, take a stack of every thread (on Linux: `gdb -p PID -batch -ex 'thread apply all bt'`) and paste it.", not_for: trace}
advice:
  - text: Try once with a single process and no loader workers, to see whether they take part.
    when: 'data_?loader|num_workers|multiprocessing|\bddp\b|torchrun|multi-?gpu'
    unless: 'num_workers ?(=|to|is) ?0|(single|one) (gpu|process)'
ask:
  - {text: whether the CPU is busy or idle meanwhile, unless: '\b(idle|busy|top|htop|usage|utili[sz]ation|spin\w*|deadlock\w*|(infinite|endless) loop)\b|\d ?%'}
  - {text: whether it always stops at the same place, unless: '\b(same|different|random\w*|always|sometimes|every|each|varies|occasional\w*|intermittent\w*|reproduc\w+)\b'}
threads:
  - {url: "https://github.com/tensorflow/tensorflow/issues/14481", title: Attaching gdb to read every thread's stack}
  - {url: "https://github.com/Aetf/tensorflow-tbcnn/issues/1", title: Training goes idle at a varying step and ignores Ctrl+C}
  - {url: "https://github.com/NVIDIA/caffe/issues/315", title: Three GPUs idle with their memory still held}
  - {url: "https://github.com/tusen-ai/simpledet/issues/182", title: A loader that does not reset stalls the end of an epoch}
  - {url: "https://github.com/cc-tweaked/CC-Tweaked/issues/296", title: A Java deadlock that needs a full thread dump}
examples:
  - {title: Exporter hangs on large projects, text: It prints the first file name and then nothing.}
  - {title: Training stops moving, text: "After a few hundred steps the process just hangs. The GPU shows 0% and I have to kill it."}
  - {title: Deadlock when closing the pool from a callback, text: Both threads wait on the same mutex.}
  - {title: Editor freezes after pasting a table, text: I have to force quit it.}
  - {title: Stuck at "Loading checkpoint", text: I waited for an hour.}
  - {title: Two GPUs, text: "With one card it trains. With two it gets stuck at the first backward pass and no error is shown."}
  - {title: close() never returns, text: The socket is already gone by then.}
  - {title: Server stops responding after a day, text: The process is still there and uses no CPU.}
  - {title: Problem with the sync command, text: "It sits there forever after printing the banner."}
  - {title: Evaluation stalls between shards, text: No error and no output.}
  - {title: Parser goes into an infinite loop on an unclosed quote, text: One core is at 100%.}
  - {title: 训练到一半卡住了, text: 没有任何报错，显存还占着。}
  - {title: 多卡问题, text: 第二个 epoch 开始时程序卡死，只能强制结束。}
  - {title: Программа зависает при сохранении, text: Ошибок в журнале нет.}
  - {title: Проблема с импортом, text: После выбора файла окно зависает навсегда.}
  - {title: La aplicación no responde al abrir un proyecto, text: Tengo que cerrarla a la fuerza.}
  - {title: Problema al exportar, text: El programa se queda colgado y no muestra nada.}
  - {title: 保存時の不具合, text: 保存ボタンを押すとフリーズします。}
  - {title: Export, text: Das Programm friert nach wenigen Sekunden ein.}
  - {title: Job goes quiet, text: "Around step 900 there is no more output. The process is still alive and every core is idle."}
  - {title: Cannot stop the run, text: "The log stops, the machine is idle, and Ctrl+C does nothing."}
  - {title: Queue runner trouble, text: "The call to join hangs indefinitely when the input is empty."}
  - {title: Tests on ARM, text: "The suite hung twice this week, each time in a different test."}
  - {title: Opening the settings, text: "The whole window becomes unresponsive and the fan spins up."}
  - {title: Second request, text: "The first one works, but the second will hang until I restart the daemon."}
  - {title: Shutdown race, text: "We hit a deadlock in production: the writer holds the lock and waits for the reader."}
  - {title: fit with a generator, text: "Then the notebook freezes and I need to restart the kernel."}
  - {title: Upload, text: "The progress bar is stuck at 99% and the command never finishes."}
  - {title: Build on the cluster, text: "No crash and no error, it simply hangs after the first target."}
  - {title: Prediction in a child process, text: "The script hangs at the predict call.\nExpected behaviour: it should not hang."}
  - {title: Iterator after restore, text: "Calling next() on it blocks forever."}
  - {title: Random hang in the scheduler, text: About one run in fifty.}
  - {title: Four workers, text: "Training is hanging right after the first validation."}
look_alikes:
  - {title: Hanging indent is lost in lists, text: The second line should align with the first.}
  - {title: Proxy drops requests, text: "Error: socket hang up"}
  - {title: How do I freeze the first layers?, text: The backbone is frozen but its statistics still change.}
  - {title: Install problem, text: "I am stuck on this error since Monday."}
  - {title: Add a watchdog for jobs that hang, text: A timeout for each step would be enough.}
  - {title: Start-up is slow, text: "It does not hang, it finishes after ninety seconds."}
  - {title: Import of big files is slow, text: "It looks like it hangs, but it finishes eventually."}
  - {title: Short pause when saving, text: "The editor freezes for a second or two and then carries on."}
  - {title: Loss is stuck at 0.69, text: The steps go by at the usual speed.}
  - {title: "TypeError when converting the model", text: "I trained it and then freeze with the script from the guide."}
  - {title: "ValueError in the converter", text: "The network was trained, then it is frozen and converted."}
  - {title: How to quantise a detector, text: "Stuck at the conversion step, any tutorial would help."}
  - {title: Wrong results from the new scheduler, text: "The design notes say that work stealing is there so that nothing can deadlock."}
  - {title: Rework the task API, text: "A task that forgets to reply makes its parent hang, so the type system should forbid it."}
  - {title: Remove the global lock, text: "It is easy to write a deadlock with it, and it costs throughput."}
  - {title: Lint for unused results, text: "A function that never returns should be exempt."}
  - {title: Type checking of diverging blocks, text: "The compiler should know that this loop runs forever."}
  - {title: Clean up the channel code, text: "Receivers block forever by design, and senders should be able to opt out."}
  - {title: Tooltip has the wrong position, text: "It is stuck to the left edge of the window."}
  - {title: Status of the port, text: "This has been stalled since spring. Is anyone working on it?"}
  - {title: Tooltip stays stuck on the screen, text: It should fade when the pointer leaves.}
  - {title: "Warn about while loops with a constant condition", text: "Such a script ends up in an infinite loop and the checker says nothing."}
  - {title: Accuracy does not improve, text: "It is stuck around 50% for all 100 epochs."}
