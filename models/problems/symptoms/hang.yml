title: Hang
kind: symptom
signs:
  - Found one Java-level deadlock
  - all goroutines are asleep - deadlock
  - pattern: '\bANR in [a-z]+\.\w|blocked for more than \d+ seconds|\bPage Unresponsive\b'
# These only find the sentences to read. Menus hang and payments get stuck too: the model tells those apart.
phrases:
  - pattern: '\b(hangs?|hanged|hanging|hung|(dead-?|live)lock(s|ed|ing)?)\b'
    unless: 'socket hang|(end|peer|caller|client|server) h[au]ngs? up|(the|a) hang of|hang on\W*[,!]|hanging.(indent|fruit|punctuation|paren)|warning|deadlock (debug|detection|prevention|avoidance)'
  - pattern: '\b(freez(e|es|ed|ing)|frozen?|stuck(ed|s)?|stall(s|ed|ing)?|unresponsive|lock(s|ed)?[ -]?up)\b'
    unless: 'pip3? freeze|[-<_]fr(ozen|eeze)|fr(ozen|eeze)[_.-]\w|fr(eez|oz)\w+ (\w+ ){0,2}(requirements|dependencies|versions|layers|weights|graphs?|models?|columns?|rows?|panes?)\b|\b(transactions?|tx|payments?|funds|\w*coins?|btc|orders?|loss|accuracy) (\w+ ){0,3}stuck|stuck (transaction|tx|payment|fund)|(code|feature|api|string) freeze|stuck with |\b(i|we|i.m|we.re)( am| are| was| \w+ly)* stuck|stuck (in|at) (\S+ ){0,2}\S*(mode|state|status|clock|speed|level|watt|mhz)|stuck on this\b'
  - pattern: '\b(never|not|\w+n[''’]t) (returns?|finish(es)?|completes?|terminates?|exits?|ends?)\b'
    unless: '(is|are)(n.t| not) complete\b|t return \w|returns? (an?|the|any|to)\b|(end|exit)s? (with|in|up)\b|suc+essful|completion|\bnot returns|(finish|complete|end|exit)s? (without|correctly|properly|cleanly)'
  - pattern: '\b(not|stops?|stopped|no longer) respond(s|ing)?\b|\b(forever|indefinitely|(infinite|endless) loop|sits there)\b|\bno (more|further) (output|lines|progress)'
    unless: 'since forever|\b(takes?|taking|took|fails?) forever'
  - pattern: '\b(stops?|stopped|nothing|silent|quiet|(not|\w+n[''’]t) (get past|proceed))\b'
    when: '\b(idle|alive|0 ?% (cpu|gpu)|(cpu|gpu|util\w*)\D{0,12}0 ?%|have to kill|only (a restart|kill)|ctrl.?c does)'
    unless: '\b(stop|silent)[=(]|[-="]quiet|quiet splash|--silent'
  - pattern: '卡住|卡死|卡在|卡着|不动了|没有?反应了|假死|死锁|无响应|フリーズ|ハング|固ま[るりっ]|멈[춥춤춰추]|завис(ает|ают|ани|ла|ло)|виснет'
  - pattern: '\b(no responde|se (cuelga|congela|queda colgad\w|fige|bloque)|trava(ndo)?|ne répond plus|hängt|hängen|friert|si blocca|zawiesza)\b'
unless: '\b(for|hangs|freezes) (a |about )?(few|several|some|couple of|\d\d?) sec'  # then it is slow
# A stack of the program tells nothing where the machine hangs, a build tool does, or it waits for the network.
stack:
  - {text: "While it is stuck, run `py-spy dump --pid PID` and paste the output.", for: python, not_for: trace, unless: '\b(system|machine|computer|pc|desktop|gpu) (\w+ )?(hang|hung|freez|froze|lock)|\breboot|\bdmesg\b'}
  - {text: "While it is stuck, run `adb bugreport` and paste the app's thread stacks from it.", for: [java, android], not_for: trace}
  - {text: "While it is stuck, run `jstack PID` and paste the whole dump.", for: java, not_for: trace}
  - {text: "While it is stuck, run `kill -QUIT PID`, which prints every goroutine and ends it, and paste the output.", for: go, not_for: [trace, windows]}
  - {text: "While it is stuck, run `dotnet-stack report -p PID` and paste the output.", for: dotnet, not_for: trace}
  - {text: "While it is stuck, run `rbspy snapshot --pid PID` and paste the output.", for: ruby, not_for: trace}
  - {text: "Start it with `node --inspect`, pause it from `chrome://inspect` while it is stuck, and paste the call stack.", for: node, not_for: trace}
  - {text: "With the browser's developer tools open, press pause in the debugger while it is stuck, and paste the call stack.", for: browser, not_for: trace}
  - {text: "While it is stuck, run `sample PID` and paste the output.", for: [compiled, macos], not_for: trace, unless: &elsewhere '\b(system|machine|computer|pc|desktop|gpu|os) (\w+ )?(hang|hung|freez|froze|lock|unresp)|\breboot|\bdmesg\b|\A[^\n]*\b(build|compil|configur|install|download|sync|slow|lag|temporar)'}
  - {text: "While it is stuck, run `gdb -p PID -batch -ex 'thread apply all bt'` and paste the output.", for: [compiled, linux], not_for: trace, unless: *elsewhere}
advice:
  - text: Try once with a single process and no loader workers, to see whether they take part.
    when: 'data_?loader|num_workers|\bddp\b|torchrun'
    unless: 'num_workers ?(=|to|is) ?0|(single|one) (gpu|process)'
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
  - {title: Tests on ARM, text: "The suite hung twice this week, each time in a different test."}
  - {title: Opening the settings, text: "The whole window becomes unresponsive and the fan spins up."}
  - {title: Shutdown race, text: "We hit a deadlock in production: the writer holds the lock and waits for the reader."}
  - {title: fit with a generator, text: "Then the notebook freezes and I need to restart the kernel."}
  - {title: Workers do not synchronise in the distributed example, text: "They deadlock and the CPU stays near 0% for hours."}
  - {title: Session start on the new driver, text: "The process freezes without any error."}
  - {title: Camera preview after three seconds, text: "The window is frozen and I have to kill the app."}
  - {title: Long runs on the shared server, text: "The logger goes silent and the job stays alive until the scheduler kills it."}
  - {title: Indexer on network drives, text: "It does not get past the first folder. The CPU is idle and I have to kill it."}
  - {title: Backup of large volumes, text: "Halfway through it just sits there. I left it overnight."}
  - {title: Server under load, text: "Found one Java-level deadlock:"}
  - {title: Laptop locks up while indexing, text: Only the power button helps.}
  - {title: Download of big archives over a proxy, text: "The transfer stalls and never resumes."}
  - {title: O programa trava ao abrir, text: Nenhum erro aparece.}
  - {title: Export PDF, text: "L'application se fige dès que je clique."}
  - {title: 학습 문제, text: 두 번째 에폭에서 멈춥니다.}
  - {title: Lock order in the cache and the flusher, text: "Under load we get a deadlock between the two."}
  - {title: Reading from the pipe, text: "Once the writer is gone, read() blocks forever."}
  - {title: End of the run, text: "All the work is done, but the process does not exit."}
  - {title: Error al imprimir, text: La aplicación se congela y no puedo cerrarla.}
  - {title: Problema con il salvataggio, text: L'applicazione si blocca e devo chiuderla.}
  - {title: Problem beim Update, text: Der Download bleibt jedes Mal hängen.}
  - {title: 起動時の問題, text: 起動すると画面が固まります。}
look_alikes:
  - {title: Transfer stuck at pending, text: "I sent it on Monday and it is still stuck. The site works as usual."}
  - {title: Invoice is stuck in draft, text: The other invoices went out.}
  - {title: Freeze the embedding, text: I want it frozen while the rest trains.}
  - {title: Warn about network calls with no time limit, text: "Such a call can hang forever."}
  - {title: Goals for the relay design, text: "We should settle these first, before the discussion gets stuck."}
  - {title: Reader returns too early, text: "This program should hang, but it exits."}
  - {title: Title bar keeps its old size, text: "The layout is stuck until I resize the window."}
  - {title: Webcam demo shows no boxes, text: "# keep looping forever until stopped\nwhile True:"}
  - {title: Filter for test names, text: "I want this for finding out which tests deadlock."}
  - {title: Is this speed normal?, text: "It never hangs, but each step takes ten seconds."}
  - {title: Process exits silently, text: "There is no more output and the exit code is 0."}
  - {title: How do I freeze the first layers?, text: The backbone is frozen but its statistics still change.}
  - {title: Add a watchdog for jobs that hang, text: A timeout for each step would be enough.}
  - {title: Start-up is slow, text: "It does not hang, it finishes after ninety seconds."}
  - {title: Import of big files is slow, text: "It looks like it hangs, but it finishes eventually."}
  - {title: Short pause when saving, text: "The editor freezes for a second or two and then carries on."}
  - {title: Loss is stuck at 0.69, text: The steps go by at the usual speed.}
  - {title: Wrong results from the new scheduler, text: "The design notes say that work stealing is there so that nothing can deadlock."}
  - {title: Rework the task API, text: "A task that forgets to reply makes its parent hang, so the type system should forbid it."}
  - {title: Remove the global lock, text: "It is easy to write a deadlock with it, and it costs throughput."}
  - {title: Clean up the channel code, text: "Receivers block forever by design, and senders should be able to opt out."}
  - {title: Tooltip has the wrong position, text: "It is stuck to the left edge of the window."}
  - {title: Status of the port, text: "This has been stalled since spring. Is anyone working on it?"}
  - {title: Tooltip stays stuck on the screen, text: It should fade when the pointer leaves.}
  - {title: "Warn about while loops with a constant condition", text: "Such a script ends up in an infinite loop and the checker says nothing."}
  - {title: Accuracy does not improve, text: "It is stuck around 50% for all 100 epochs."}
  - {title: Submenu hangs off the right of the screen, text: Half of its entries cannot be reached.}
  - {title: Caption is misplaced, text: "The text hangs below the image and overlaps the next row."}
  - {title: Badge hangs outside its button, text: Only at large font sizes.}
  - {title: Order is stuck in processing, text: "The parcel arrived, and the status never changed."}
  - {title: Refund stuck as unconfirmed, text: "The transaction is stuck for three days."}
  - {title: Slider gets stuck at zero, text: The arrow keys still move it.}
  - {title: Fan frequency stuck at the lowest step, text: It does not rise under load.}
  - {title: Save button is unresponsive, text: The rest of the form works.}
  - {title: Stuck on the tutorial, text: "I'm stuck, what goes into the second field?"}
  - {title: Frozen build lacks its icons, text: "The frozen executable starts, with blank buttons."}
