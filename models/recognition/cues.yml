# What the deciding model sees besides single words. It learns every weight: `tracetriage train-problems`.

# Words that play one part, so that what is learned of one holds for the rest.
words:
  negation: no not never without neither nor nothing unlike kein keine nicht weder sin nunca ni pas jamais não non nie не нет без 没 不 未
  modal: would could should might may can must ought risk risks possible potential potentially theory sería podría wäre könnte бы 希 议
  condition: if whenever unless whether suppose imagine case
  request: >-
    feature feat enhancement proposal propose rfc suggestion idea add allow support expose provide implement introduce
    rename clarify configurable option flag improve improved better clearer friendlier refactor consider nice useful helpful docs document
    documentation faq guide readme troubleshooting typo handling handler detect warn automatically
  purpose: avoid avoids prevent prevents protect protects catch catching inject mimic simulate debug diagnose
  person: i i'm i've im me we we're we've you users people
  event: >-
    get gets got getting see saw hit hits fails failed failing crash crashes crashed dies died causes caused causing
    gives gave throws says shows happens occurs results leads ends becomes became seems appears
  program: >-
    it app browser tab application program process script code command call job run build test tests training server client daemon
    worker thread threads compiler system machine computer kernel gpu ui gui window page editor terminal everything
    install installation download sync boot startup shutdown
  thing: >-
    button menu dropdown list tooltip icon cursor label bar layout image animation payment transaction transactions
    funds coins order status layer layers graph model weights backbone loss accuracy version dependencies
    tabs touch touches row column header sidebar slider text badge state resolution ticket
  gauge: clock clocks frequency mhz watts power voltage speed temperature level mode value percent
  waiting: >-
    forever indefinitely idle kill killed reboot restart ctrl hours overnight waiting waited cpu progress
    completely randomly sometimes occasionally
  place: past over below above under outside beyond off out around behind left right position edge
  moment: when while after during before until since
  slowness: slow slowly slower seconds second eventually briefly long takes finishes continues advance advancing
  article: a an the
  auxiliary: is are was were been has have just still always keeps
  topic: about against for of from
  seeming: like feels feel looks impression think thinks believe assume
  wrongness: wrong incorrect incorrectly misaligned broken missing differs

# Patterns (Python's, verbose, blind to case) that speak against a mention. Each looks at one part of the report:
# the `title`; the `line` up to the sign; its whole `row` in the body, with § for each sign; the sign's sentence `before`
# or `after` it; the text `next` to it; or what comes `above` the first sign or `later` than the last.
doubts:
  denied:
    before: |
      (?: (?: \b(?:no|nor|neither|without|not|never) | n't )
          (?:\s+(?:even|really|actually|exactly|quite|more|longer|think|this|it|is|be|been|get|gets|getting|got|see|seen|seeing|have|had|cause|exhibit|observed?|noticed?|seems?|appears?|to|signs?|of|about|kind|crash,?|\w+\s+n?or))*
        | \b(?:rather\ than|instead\ of|unlike|ruled\ out) | \b(?:kein\w*|weder|ni|nie|não|не) | 没有?|不是|不会
      ) (?:\s*(?:an?|the|any|usual|cuda|gpu|error:|出现|se))* \W* \Z
    after: '\A\w*\W*(?:\w+\s+)?(?:is\ (?:not\ the|unrelated|harmless)|nicht|jamais|では)'
    next: '\A[^\n.?:|]{0,60}[?:|]\W*(?:no(?!\s+such)|none|nope|never|false|not\ (?:at\ all|really|applicable|seen|observed))[*_|\ ]*(?:[\n.,]|\Z|It\b)'
  unticked:
    line: '\[\s?\]\s(?!.*\[[x✓]\]).{0,40}\Z | \(\ \)\s(?!.*\(x\)).{0,40}\Z | [☐⬜](?!.*[☑☒✅])'
  listed:  # as one of a form's choices, beside others that are not the problem
    row: |
      \A(?:[^:§]{0,40}:)?[\s*-]*(?:\[x\]\ )? (?=.*(?:[/|]|\bor\b)) (?=(?:.*(?:[/|,]|\bor\b))?\ ?[a-z][a-z\ ]*(?:[/|,]|\bor\b|\Z))
        (?:[a-z§]+(?:\ [a-z§]+){0,2}(?:\ ?[/|]\ ?|,?\ or\ |,\ )){1,8}[a-z§]+(?:\ [a-z§]+){0,2}\Z
      | \A[^.§]{0,60}\((?=[^()]*(?:[,/|]|\bor\b))[^()]*§[^()]*\)[*\ ]*[:?][^§]*\Z
  instructed:  # by a template
    row: |
      \A\W*(?:note\W+)?(?:for|if|when|in\ case)\b[^.§]*§[^.]*,\ (?:please\ )?(?:attach|include|provide|paste|add|use|report|run|see|read|check)\b
      | \A\W*(?:please\ )?(?:attach|include|provide|paste|describe|tell\ us)\ [^.]*\b(?:if|for|whether)\b[^.]*§
  requested:
    title: |
      \A\W*(?:feature|feat|enhancement|request|proposal|rfc|suggestion|idea|docs?|documentation)(?:\ request)?\s*[\]:(/：-]
      | \A(?:\[[^\]]*\]\s*)?(?:please\ )?(?:add|document|expose|explain|clarify|mention|implement|handle|catch|consider|refactor|improved?)\s(?!.*\b(?:causes|fails|crashes)\b)
      | \A(?:\[[^\]]*\]\s*)?(?:(?:print|show|log|report|provide|allow|support)\ (?:the|an?|more)|warn|avoid|prevent|get\ rid\ of)\s(?!.*\b(?:causes|fails|crashes|hangs|freezes|segfaults)\b)
    later: '\bwould\ be\ (?:\w+\ )?(?:nice|helpful|useful)\ if\ (?:the|this)\ (?:\w+\ )?(?:error|message)\b'
    before: |
      \b(?:trap|handle|detect|inject|mimic)\ (?:an?\ )?\Z
      | \b(?:backtraces?|stack\ traces?|dumps?\ \w+|hints?|handlers?|retry|restart|recover\w*)\ (?:on|for|from)\ \Z
  explained:  # by someone who knows the answer, for others
    title: '\A\W*(?:psa|faq|tip|fyi|solved|solution)\b'
    above: '\bif\ (?:you|anyone|someone)\S*\ (?:else\ |are\ )?(?:see|get|hit|ha[sv]|run|encounter)\w*\ (?:\w+\ ){0,3}(?:error|message|this)\b[^.?]{0,80}\Z'
  hearsay:
    above: &untried |
      \b(?:i|we)\ (?:have\ ?n[o']t|had\ ?n[o']t|did\ ?n[o']t|can\ ?n?[o']t|could\ ?n[o']t)\ (?:yet\ |personally\ )?
        (?:(?:tried|been\ able)\ to\ (?:reproduce|confirm)\W*(?:\n|\Z)|(?:reproduced?|seen?|confirm(?:ed)?)\ (?:it\ |this\ )?myself)
    next: *untried
    before: '\b(?:reportedly|allegedly|supposedly|(?:i|we)\ (?:have\ )?(?:heard|read)\ that|some(?:one|body)\ (?:\w+\ ){0,3}(?:said|says|claims|told\ me))\b(?!.*\b(?:too|also|same)\b)'
  hypothetical:
    before: |
      \b(?:(?<!\bi\s)(?:would|could|should|might|may|can)(?!\ not|'t|\ you|\ any)|(?<!how\s)to\ (?:avoid|prevent)|in\ case|suppose|ought|wäre|sería|risks?|potential|vulnerable\ to|imagine|supposed\ to|meant\ to|expected\ to|probably\ (?:results?|leads?|causes?)|simulat\w+|deliberately|intentionally)\b
        (?:(?!\b(?:but|however|instead|and)\b|,(?!\ wenn))[^:])*\Z
      | \A\W*(?:or\ )?will\ i\b | \b(?:avoid|prevent)\ (?:an?\ )?possible\b
      | \bif\s+(?:an?|the|it|this|your?|one|any|some\w*|they)\b(?:\s+\w+){0,7}\W*\Z | 希望|建议|避免
  source_code:
    line: '\b(?:if|assert|grep|signal|sigaction)\b[ (-]\w*\s?(?:["''][^"'']*)?(?<=[^ a-z])[^"''\s]*\Z | (?:\S\s{2,}|^\s*)(?:\#|//)\ (?-i:[a-z])[^\#]*\Z'
  elsewhere:
    title: '\b(?:typo|(?:broken|dead)\ link)\b(?!.*\b(?:makes|causes)\b)'
    line: 'https?://[^\s)\]"]*[/_-]\Z'
  brief:  # then it is slow
    before: '\b(?:feels?|(?:makes?|making)\ it\ (?:seem|look))\ (?:like|as\ if)\ (?:\S+\ ){0,4}\Z'
    after: '\A(?:\ up)?\ (?:briefly|momentarily|for\ (?:about\ |around\ |~)?(?:\d\d?\ ?s|\d+\ ?ms|a\ (?:moment|second|bit)))\b'
  intended:
    after: '\A[^,;]{0,40}\b(?:by\ design|on\ purpose|as\ (?:designed|intended|it\ should))\b'
  over:
    before: '\b(?:fixed|solved|resolved|fixing|used\ to\ \w+)(?:\s+(?:an?|the|that|my))*\W*\Z'
    later: |
      \A[\s\S]{0,150}? \b(?:fixed|solved|resolved|gone|went\ away|no\ longer|so\ (?:i|we))\b
      (?![\s\S]{0,120}\b(?:back|again|same|still|for\ now)\b) [\s\S]{0,200}? \b(?:now|however|new|remaining)\b
