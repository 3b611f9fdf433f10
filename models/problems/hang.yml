title: Hang
kind: symptom
explanation: >-
  The program stops making progress without an error. That has many possible causes, and a stack taken while it is
  stuck tells them apart.
signs:
  - Found one Java-level deadlock
  - all goroutines are asleep - deadlock
  - pattern: '\bANR in [a-z]+\.\w|blocked for more than \d+ seconds|\bPage Unresponsive\b'
phrases:
  - pattern: '\b(hangs?|hanged|hanging|hung)\b'
    unless: 'hang(ing|s)?[ -](indent|punctuation|paren|brace|bracket|comma|fruit|out\b|around|off\b|over\b|together|on to\b|outside|below)|low(er|est)?.hanging|the hang of|socket hang|hang on[,.!:]|(remote|peer|server|end|client|caller) (has )?hung up|hang.?(up|ing up) (the|a) (call|phone)|hang.?up button|left hanging|hung_task_timeout|\bsighup|gpu hang error'
  - pattern: '\bdead-? ?lock(s|ed|ing)?\b|\blivelock'
    unless: 'deadlock (found|detected) when trying|to avoid deadlocks|(may|likely) lead to (a )?deadlock|\btodo\b|warning'
  # Sliders, labels and people get stuck or freeze too, so these words need a program as their subject, or a wait.
  - pattern: '\bfreezes\b|\) will freeze\b|\b(it|app|application|program|process|system|computer|pc|laptop|machine|ui|gui|interface|window|screen|page|tab|browser|training|script|kernel|notebook|terminal|console|game|server|client|editor|desktop|everything|run|job|bar)( (is|was|gets?|got|will|would|to|just|then|completely|totally|stays|remains|becomes|seems|appears|keeps|starts|simply|suddenly|randomly|has))* (freez(e|ed|ing)|frozen?)\b|\bfreez(e|ing) (on|at|when|after|during|while|up|upon)\b|\b(random|complete|total|hard|permanent|causes? an?) freeze'
    unless: 'fr(ee|o)z\w*[ _]((the|a|an|my|our|all|some|its|this|that|these|those|first|last|whole|entire|trained|pre-?trained|keras|tf|tensorflow|base|inference|saved|certain|specific|part|of|it|and|then) )*(graph|model|layer|weight|param|variable|backbone|encoder|batch|bn\b|network|checkpoint|ckpt|pb\b|object|column|row|pane|header|version|dependenc|requirement|state|embedding|time|array|clock)|\b(layer|weight|parameter|variable|backbone|encoder|loss|accuracy|video|animation|column|row|pane)s? (\w+ ){0,2}fr(ee|o)z|(pip|code|feature|string|api|to|can.?not|can.t) freeze\W*$|pip3? freeze|freeze[_.-]\w|frozen([_-]\w|[ .](graph|model|pb))|\bun ?fr(ee|o)z|trainable|requires_grad|(keeps?|leave) \w+ frozen|frozen (with|by|using|into)|cx_freeze'
    when: &program_waits '\b(it|app|application|program|process|system|computer|pc|laptop|machine|ui|gui|window|screen|page|tab|browser|training|script|code|kernel|notebook|terminal|console|game|server|client|editor|everything|run|job|task|build|install\w*|download|upload|command|call|thread|worker|test|session|compiler)(e?s)?\W{1,3}(\w+ ){0,3}(stuck|stall|fr(ee|o)z|unresponsive)|\w(er|or) (freezes|stalls)|\b(forever|indefinitely|minutes|hours?|overnight|wait\w*|kill\w*|restart\w*|reboot\w*|force|ctrl|cpu|gpu|idle|hang\w*|progress|loading|splash|spinner|epoch|batch|first step|never|loop|respon\w+|no (output|error|exception|log)s?)\b|\d ?%|\(\)|```'
  - pattern: '\b(gets?|got|gotten|getting|is|was|are|stays?|remains?|seems?|be|being|becomes?|just|always|it|it.s|still) (\w+ )?stuck(ed)?\b|\bstuck(ed|ing)? (at|on|in|after|forever|when|during|while|before|for|waiting|loading)\b|\bstucks\b'
    unless: '(\b(i|we|im|i.m|we.re|i.ve|we.ve|me|am|you|you.re)|\bbeen|[,.] still)( (am|are|was|will|be|currently|have|been|got|get|getting|now|still|really|totally|kind|of|a|bit|completely|just|also))* stuck|\b(loss|accuracy|acc|value|score|key|cursor|version|metric|rate|pr|request)s? (\w+ ){0,3}stuck|stuck (with|to)\b|stuck (on|at|in) ((this|the) (following )?(error|issue|problem|step|left|right|top|bottom|for)|(near |around )?[\d.]+ ?% (error|acc)|an? (error|issue|problem|old)|(a )?local (min|opt)|version|review|0\.\d)|if this seems stuck'
    when: *program_waits
  - pattern: '\b(stalls|stalled|stalling|a stall|(to|will) stall)\b'
    unless: '\b(loss|accuracy|pr|discussion|work|effort|rfc)s? (\w+ ){0,2}stall|stalled at [\d.]+ ?% (error|acc)'
  - pattern: '\bnever (returns|returned|finish(es|ed)?|completes?|terminates?|exits|ends|comes back|wakes|continues|resumes|resolves|gets (past|beyond|any further))\b|\b(does not|doesn.t|won.t) (ever )?(terminate|ever return|ever finish)\b|\b(program|process|script|training|job) (does not|doesn.t|cannot|can.t|won.t|will not) (end|finish|exit|continue to (run|execute))\b'
    unless: 'never (return|resolve)(s|ed) (an?|the|any\w*|null|none|true|false|nan|\d|empty|more|less|zero)\b|\bare never'
  - pattern: '\b(stops?|stopped|quits?) (responding|reacting|making (any )?progress|progressing|advancing)|\b(becomes?|became|goes|went|is|gets|completely|totally|turns) (unresponsive|non-?responsive)|\b(is|says|shows|goes) "?not responding|\bno longer (responds|answers|reacts)\b|\bmakes no (further |more )?progress|\b(locks|locked) up\b|\bbeach ?ball'
    unless: '\b(button|link|key|icon|checkbox)s? (\w+ ){0,2}(unresponsive|not respond|stops? respond)|respond(ing)? (to|with) '
  - pattern: '\b(blocks?|blocked|blocking|waits?|waiting|spins?|spinning|loops?|looping|sits?|sitting|stays?|runs?|running|sleeps?) (\w+ ){0,2}(forever|indefinitely|infinitely|endlessly)|\b(into|enters?|in|causes?|triggers?) an? (infinite|endless) loop'
  - pattern: '\b(stuck|unresponsive)\b'
    title_only: true
    unless: '\b(i|i.m|we|loss|accuracy|value)\b[^\n]*stuck'
    when: *program_waits
  - pattern: '\b(not responding|lock-?up|no progress|blocks (in|on|at)|(does not|doesn.t|won.t) (exit|return|finish)( the \w+)?\W*$|(infinite|endless) loop)\b|\b(freeze|freezing)\W*$|\A\W*freezing (or|and|issue|problem)\b'
    title_only: true
    unless: '\b(button|key|cursor|scroll\w*)s?\b[^\n]*not responding|no progress (bar|indicator|output|report)|(code|text|\w+ing|basic|the|of|empty|try|if) blocks|\b(pip|code|feature|api|to|cannot|can.t|layers?|weights?|graph|model|columns?|rows?|panes?) freez'
  # Silence alone may be an exit or a slow step, so these count only beside a hint that the process lives on.
  - pattern: '\bno (more|further|new|other) (output|logs?|lines|messages|progress|steps)|\bnothing (more |else |further |new )?(happens|(is|gets) (printed|logged|written))|\b(prints|logs|writes|outputs) nothing (more|else|further)|\b(goes|went|falls|fell) (quiet|silent)|\bstop(s|ped) (\w+ing|dead)\b|\b(log|logs|output|bar|counter|training) (just |simply |suddenly )?(stops|stopped|halts)\b|\b(just|simply) (sits|waits|stops)\b|\bsits (there|at|idle)|\b(not|n.t|never) (proceed|advance|progress|move on|go any further|get past|return|finish)s?\b|\bno progress\b'
    unless: 'stop(s|ped) (working|using|trying|looking)|early.?stop'
    when: '\b(idle|idles|asleep|(still|stays?|remains?) (alive|allocated|occupied|held)|process is still|(never|not|n.t) (exit|quit)|(have|had|need) to (kill|force)|only \W?(sig)?kill|kill -9|ctrl ?[-+] ?c (does|has no|is ignored|won|can)|for (\w+ )?hours|(left|waited) [^\n.]*overnight|only a restart|util\w* (is|at|stays at) 100|(cpu|gpu|util\w*|usage)\D{0,20}0 ?%|0 ?% (cpu|gpu|util))'
  - pattern: '\bctrl ?[-+] ?c (does not|doesn.t|does nothing|has no effect|is ignored|won.t|cannot|can.t)|\b(ignores|does not (react|respond) to|deaf to) ctrl ?[-+] ?c'
    when: '\b(idle|no (more|further|new) (output|log)|nothing (more|else|further|happens)|sits|stops|silent|0 ?%)'
  - pattern: '\b(futex_\w*wait\w*|sem_wait|pthread_cond_wait|__lll_lock_wait|PyThread_acquire_lock_timed)\b'
    when: '\b(py-spy|gdb -p|attach(ed|ing) (gdb|to|with)|strace|no progress|idle|asleep|never)\b'
  - pattern: '卡住|卡死|卡主|一直停[在留]|停[在住]那|不往下|卡着|不动了|没有?反应了|不再输出|挂起|僵死|卡在|假死|死锁|死鎖|无响应|没有响应|一直不动|フリーズ|ハング(する|し|ア)|固ま(る|り|っ)|応答しな|応答なし|デッドロック|멈춥|멈춤|멈춰|멈추|먹통'
  - pattern: 'завис(ает|ают|ани|ла|ло|нет|[\s.,!]|$)|виснет|висит|не отвечает|перестает отвечать'
  - pattern: '\b(no responde|deja de responder|se (cuelga|congela|bloquea|queda (colgad|atascad|congelad|bloquead|pillad|parad)\w+)|trava(ndo|do|da)?\b|congela\b|não responde|se fige|se bloque|reste (bloqu|fig)|ne répond plus|hängt(?: sich| fest|\.)|friert|reagiert nicht mehr|bleibt (\S+ ){0,5}(hängen|stehen)|si blocca|zawiesza)'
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
  - {text: whether it always stops at the same place, unless: '\b(same|different|random\w*|always|sometimes|every|each|varies|occasional\w*|intermittent\w*|reproduc\w+)\b|```'}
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
  - {title: Problem with the second worker on our cluster, text: "When I run the script below, it hangs."}
  - {title: Shutdown does not clean up its threads, text: "Calling stop twice makes the program hang."}
  - {title: Strange behaviour of the staging queue, text: "The last line hangs and prints nothing."}
  - {title: Cannot install the demo on my phone, text: "The console gets stuck after the first message."}
  - {title: Trouble with eight cards on the new machine, text: "It works on the old one, but here the code is stuck at the first batch."}
  - {title: Reader and an empty file list, text: "With a pattern that matches nothing, read() blocks forever."}
  - {title: Allocation gives neither result nor error, text: "The call never returns."}
  - {title: Workers do not synchronise in the distributed example, text: "They deadlock and the CPU stays near 0% for hours."}
  - {title: Session start on the new driver, text: "The process freezes without any error."}
  - {title: Camera preview after three seconds, text: "The window is frozen and I have to kill the app."}
  - {title: Nothing after the first epoch on macOS, text: "It seems to hang, even if I wait several hours."}
  - {title: Model with a zero-sized kernel, text: "Prediction gets stuck in an infinite loop."}
  - {title: Long runs on the shared server, text: "The logger goes silent and the job stays alive until the scheduler kills it."}
  - {title: Indexer on network drives, text: "It does not get past the first folder. The CPU is idle and I have to kill it."}
  - {title: Backup of large volumes, text: "Halfway through it just sits there. I left it overnight."}
  - {title: Two consumers on one channel, text: "I attached gdb: both are in pthread_cond_wait."}
  - {title: Server under load, text: "Found one Java-level deadlock:"}
  - {title: Laptop locks up while indexing, text: Only the power button helps.}
  - {title: Download of big archives over a proxy, text: "The transfer stalls and never resumes."}
  - {title: O programa trava ao abrir, text: Nenhum erro aparece.}
  - {title: Export PDF, text: "L'application se fige dès que je clique."}
  - {title: 학습 문제, text: 두 번째 에폭에서 멈춥니다.}
  - {title: Output layer of size zero, text: "Calling it enters an infinite loop."}
  - {title: Nested scans under the debugger, text: "It gets stuck after the first step."}
  - {title: Generator with several processes, text: "The evaluation is stuck at the first batch."}
  - {title: Lock order in the cache and the flusher, text: "Under load we get a deadlock between the two."}
look_alikes:
  - {title: Warn about network calls with no time limit, text: "Such a call can hang forever."}
  - {title: Update the XML library, text: "The advisory describes input that sends the old parser into an infinite loop."}
  - {title: Goals for the relay design, text: "We should settle these first, before the discussion gets stuck."}
  - {title: Reader returns too early, text: "This program should hang, but it exits."}
  - {title: Borrow rules are too strict, text: "Taking a reference freezes the whole container."}
  - {title: Title bar keeps its old size, text: "The layout is stuck until I resize the window."}
  - {title: Webcam demo shows no boxes, text: "# keep looping forever until stopped\nwhile True:"}
  - {title: Tracking issue for default parameters, text: "Progress is stalled on a design question."}
  - {title: Collected object is still referenced, text: "So the graph is stuck in memory."}
  - {title: Filter for test names, text: "I want this for finding out which tests deadlock."}
  - {title: Is this speed normal?, text: "It never hangs, but each step takes ten seconds."}
  - {title: Process exits silently, text: "There is no more output and the exit code is 0."}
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
