# Wording around a sign that bears on whether the reporter has the problem. Each cue is one feature of the
# classifier, which learns its weight from the examples. Patterns are Python's, verbose and blind to case.
#
# A cue names the parts of the report that it looks at, all of bounded length:
#   before, after   the sign's own sentence      line_start   its line, up to the sign
#   around          some lines, § for the sign   later        what follows the problem's last sign
#   title           the issue's title            other_title  the title, if it doesn't name the problem, then line_start
#   opening         the title and the start of the body
#   bare_title      the title, unless it doesn't name the problem and the body has the program's own output
#   naming_title    the title, if it names the problem, with § for the sign
#   unexplained     the title, if neither it nor any sentence tells of the problem
#   sentence        the sign's sentence, with « and » around the sign
#   phrase          the same, if the sign is a phrase       headline   the same, if it is in the title
#
# A sign counts only with evidence that the fault happened. Without any, it is "only named", which is a doubt.
evidence:
  # Not an English sentence: a log line, a bare message or another language.
  printed:
    sentence: |
      \A (?! .*\b(?:the|an?(?=\s+\W?«)|we|us|you|it|this|that|they|of|for|to|is|are|from|about|and|or)\b.*«
           | .*» (?:\S*\s+){1,3} (?:and|or|as|an|is|are|be|has|have)\b )
      | (?:[:\]=>] | \w[_/]\w\S* | \b0x\w+) \W* (?:[\w.'-]+\s){0,6} \W? \w* «
      | [^\x00-\u036f\u2000-\u206f]
  told:
    before: |
      \b(?: i|i'm|i've|me|how\s+to|get|gets|getting|got|sees?|seeing|saw|hits?|hitting|(?:runs?|ran|running)\s+into|encounter\w*|experienc\w+|observ\w+|receiv\w+|fac(?:ed|ing)
          | fail\w*|dies|died|crash(?:es|ed|ing)|(?:abort|exit|stop|end|terminat|result|trigger|caus|produc|rais|return|print|report|complain)(?:e?s|ed|ped)|killed
          | caus(?:e|ing)|resulting|leads?|leading|throws?|threw|gives?|gave|says|shows|there(?:'s|\s+is|\s+was)|due\s+to|same|still|\w+s\s+up|then|just|sometimes|will )\b
      | \b\w{3,}ed\s+(?:\w+\s+){0,3}\W?\Z | \b(?:threads|tasks|workers|processes|tests|calls|jobs|they|both)\s+\Z
      | \b(?:this|following)\s+(?:\w+\s+)?\W?\Z | \b(?:is|are|was|were|been|goes|went|becomes?|became|stays?|remains?|(?:seem|appear)s?\s+to(?:\s+be)?|makes?\s+\w+(?:\s+\w+)?)\s+(?:\w+ly\s+)?(?:an?\s+)?\W?\Z
    after: '\b(?:happen|occur|appear|(?:is|was)\s+(?:thrown|raised|reported|printed)|every\s+time|randomly) | \A\S*(?:\s+error)?\s+(?:when|while|after|during)\b'
    # The sign is itself a statement, and no name for one.
    sentence: '«\w+ed\b | \b(?:the|my|our)\s+«[^»]*\b(?:is|are|was|were|has|not|\w+ed)\b[^»]*»(?!\s*(?:error|message|warning|one|issue|problem)\b)'
    # The phrase has a verb of its own, and is no plural noun.
    phrase: |
      \A (?!.*\b(?:the|of|for|on|to|from|about|against|with|out|any|such|all|no|find|like)\s+«\w+s») .*
      «[^»]*\b(?:\w+(?:s|ed)|hung|froze|ran|got|went|stuck|frozen|will|into|never|not|\w+n.t)\b
  headline:
    headline: '»\S*(?:\s+(?:error|issue|problem|bug))?\s+(?:in|on|at|with|when|while|after|during|if|using|between|under|from)\b'
doubts:
  denied:
    before: |
      (?: (?: \b(?:no|nor|neither|without)(?:\s+(?:more|longer|signs?\s+of|trace\s+of|getting|hitting|seeing))?
            | (?:\b(?:not|never|dont|doesnt|didnt|isnt)|n't)
              (?:\s+(?:even|really|actually|exactly|ever|(?:seem|appear)s?\s+to|(?:think|believe)(?:\s+that)?\s+(?:it's|(?:it|this)\s+is)))*
              (?:\s+(?:be|been|get|gets|getting|got|see|seen|seeing|saw|have|having|had|hit|hitting|causes?|causing|throws?|raises?|prints?|shows?|gives?|
                       reports?|(?:run|ran|running)\s+into|looks?\s+like))?
              (?:(?<=not|n't|\sbe)\s+(?:caused\s+by|related\s+to|due\s+to|about|the\s+same\s+as|a\s+(?:case|duplicate|matter)\s+of))?
          ) (?:\s+(?:a|an|the|any|that|usual|known|well-known|classic|familiar|typical|old|another|real|true|cuda|gpu|nccl|\W?(?:cuda\s)?\w*error:))*
        | \b(?:no|not|\w+n't|never|neither|without)\s+(?:an?\s+)?(?:crash\w*|errors?|exceptions?|hang\w*|segfault\w*|freez\w+)\s+n?or(?:\s+an?)?
        | \b(?:rather\s+than|instead\s+of|unlike|unrelated\s+to|different\s+from|as\s+opposed\s+to|ruled?\s+out|nothing\s+(?:to\s+do\s+with|about|like))
          (?:\s+(?:a|an|the|usual|known|cuda|gpu))*
        | \bnothing(?:\s+(?:is|was|ever|crashes\s+or))?
        | \b(?:kein\w*|nicht|weder|sin|nunca|ningún|tampoco|no\s+(?:se|hay|es|está|da|me|llega)|ne|pas|sans|aucun\w*|sem|não|nem|ni|nessun\w*|senza|non(?=\s)|nie|bez|niet|geen|не|ни|нет|без|никак\w+)
          (?:\s+(?!(?:e|y|et|und|и|а)\b)\w+){0,3} (?:\sd)?
        | (?:没有?|不是|不会|并非|未|也不|并不)(?:出现|发生|遇到|报)?
      ) [\s"'`*“(]* \Z
    after: |
      \A [\w-]* [\s"'`*”)]* (?:(?:error|message|problem|issue)s?\s+)?
      (?: (?:is|was|are)(?:\s+not|n't)\s+(?:the|what|my|an?\s+(?:issue|problem)|involved|it\b|happening|seen|shown|printed|in\b)
        | (?:does|did|do)(?:\s+not|n't)\s+(?:occur|happen|appear|show|apply)(?!.*\b(?:with|on|in|if|when|under|for|before|without|every|always)\b)
        | never\s+(?:occurs|happens|appears|shows)(?!.*\b(?:with|on|in|if|when)\b)
        | (?:is|was|can\s+be)\s+ruled\s+out | (?:は|も|では)(?:しません|しない|せず|していません|発生しません|ありません|ない|なく)
        | (?:\w+\s+)?(?:nicht|nie)\b(?!\s+(?:nur|immer|mehr)) | 지\w?\s?않 )
    around: '§(?:[^\n.?]{0,60}\?|\w*[ *]*[:|])[\s*:|]*(?:no|none|nope|never|false|n/a|_?no\s+response_?)[ *]*(?:$|[.|])(?!\s*such)'
  unticked:
    line_start: '\[\s?\]\s(?!.*\[[x✓]\]) | ☐(?!.*[☑☒]) | ^\s*[-*]?\s*\(\s\)\s'
  requested:
    title: |
      \A \W* (?: feature|feat\b|enhancement|proposal|rfc|fr\b|suggestion|idea|wish|request\b|docs?\b|documentation|faq|readme|功能|建议 )
             (?:\s+request)? \s* [\]:)(/：】-]
      | \A (?:if|when|once)\b .* \bshould\b (?!\s+(?:not|never|raise|throw|return|error|fail|give|work|be\s+an?\b))
      | \bfeature\s+request | \b(?:troubleshooting|faq)\s+(?:section|page|entry|guide)
      | \b(?:better|clearer|friendlier|nicer|improved?|more\s+(?:helpful|useful|informative))\s+(?:\w+\s+)?(?:error\s+(?:message|report|handl)|errors?\s+(?:for|when|on)|message|diagnos|hint|doc|handling)
    bare_title: |
      \b(?:typo|misspel\w+|spelling)\b(?!.*\b(?:makes|causes|leads)\b)
      | \A (?:\[[^\]]*\]\s*|\w+:\s+)? (?:please\s+)? (?:(?:optionally|automatically|gracefully)\s+)? (?:think\s+about|trap|improved?(?=\s+(?:\w+\s+){0,2}(?:message|hint|handling))|add(?:ed)?|document|provide|expose|offer|mention|explain|describe|clarify|reword|allow|implement|introduce|let|consider|handle|catch|detect|retry|recover|surface|suggest|automatically|gracefully|fall\s?back|refactor|rename|
              (?:ship|include|emit|print|show|give|raise|write|create)\s+an?|support(?=\s+(?:\w+ing|an?|auto\w+)\s)|(?:should\s+)?warn)\s
           (?!.*\b(?:causes?|crashes|fails|segfaults|hangs|freezes|gives|throws|raises|leads\s+to|(?:results|ends)\s+in)\b(?<!that\shangs))
      | \A (?:please\s+)? (?:support|make|let|automatically|auto-?\w+|catch|detect|retry|improve|print|show|warn|emit)\b .* \b(?:configurable|option\w*|automatic\w*|friendl\w+|clearer|better|helpful|hint|message|gracefully|instead)\b
      | \A (?:can|could|should)\s+we\b
      | (?:\A|\ban?\s+|\bnew\s+|\W\s)(?:option|flag|setting|ability)\s+(?:to|for)\b
    opening: |
      \bis\s+your\s+feature\s+request | ^\W*(?:🚀\s*)?(?:the\s+)?feature(?:\s+request|,\s+motivation|\W*$)(?!.*bug) | \bdescribe\s+the\s+feature
      | \bthis\s+is\s+(?:a|just\s+a|only\s+a)\s+(?:feature|documentation|docs)\s+request(?!\.\s+as\s+per) | \bissue\s+type\W+(?:feature|documentation)
      | \A.*\n\s*(?:it\s+would\s+be\s+(?:\w+\s+)?(?:nice|great|useful|helpful)|would\s+you\s+(?:consider|accept)|please\s+add)
      | 📚\s*doc | ^[\#*\s]*(?:(?:description\s*&\s*)?motivation|pitch|proposal|proposed\s+feature|describe\s+the\s+solution.*)[*:\s]*$
  # The title is about what should happen around such a fault, and not about one that happened.
  about_handling:
    naming_title: |
      \b(?:(?:back|stack)\s?traces?|(?:crash|thread|core)\s+(?:dumps?|reports?)|diagnostics?|hints?|advice|guidance|handlers?|recovery|retry|protection|fallback)
        \s+(?:\w+\s+){0,4}?(?:on|upon|for|when|with|against|from|of)\s+(?:\w+\s+){0,2}\W?§(?!.*\b(?:in|at)\s)
      | \A (?:\[[^\]]*\]\s*|\w+:\s+)? (?:\w+ly\s+|auto-?)? (?:print|show|dump|log|report|save|restart|retry|abort|kill|skip|stop|notify|tell|reduce|resume)\s
        (?:\S+\s+){1,6}?(?:on|upon|when|if|after|that)\s+(?:\w+\s+){0,3}\W?§(?!.*\b(?:fails|does|doesn't|is\s+(?:not|broken))\b)
      | § \w* \W* (?:errors?\s+)? (?:should\s+(?:be\s+)?(?:caught|handled|reported|detected|logged|documented|stop|abort|trigger|print|say|tell)
                                   | (?:are|is)(?:n't|\s+not)\s+(?:being\s+)?(?:reported|detected|logged|documented) | (?:handling|handler|detection|detector|recovery)\b)
      | \b(?:avoid|prevent)\s+(?:an?\s+)?(?:possible|potential)\b | \b(?:word|term)\s+\W?§
  # The sign stands under a modal verb, a condition or a purpose. These are few words in any language.
  hypothetical:
    before: |
      (?: \b(?: (?<!\bi\s)(?<!\byou\s)(?:would|could|should|might|may|can|must)(?!\s+not\b|'t|\s+(?:you|any\w+|some\w+|i|be\s+(?:seen|reproduced)|see|reproduce)\b)
              | ought|going\s+to|bound\s+to|let's|let\s+(?:us|me)|(?<!how\s)(?<!way\s)to\s+(?:avoid|prevent|detect|catch)|so\s+that|whether|in\s+case|case\s+where|in\s+the\s+event
              | imagine|suppose|risk\w*|worried|afraid|expect|expected(?!\s+\w+:)|such\s+as|e\.g|nobody|(?:we|i)\s+(?:want|need|propose|suggest)
              | sería|podría|debería|serait|pourrait|devrait|wäre|könnte|sollte|seria|poderia|deveria|sarebbe|potrebbe|бы )\b
          | 希望|建议|能否|避免|防止 )
        (?: (?!\b(?:but|however|instead|because|(?:i|we)\s+(?:get|got|see))\b|:\s
               | ,\s(?!(?:\w+ing|with|if|when|wenn|dass|falls|если|когда|чтобы|si|se|cuando|quando?)\b)) . )* \Z
      | \b(?: (?:if|when|whenever|once|unless)\s+(?:an?|the|it|one|any\w*|some\w*|they|you|your|there) | (?:any|every|each)\s+\w+\s+that )\b (?:\s+(?!it\b|the\b|i\b)\w+){0,3} [\s"'`*“(]* \Z
      | \A\W*(?:or\s+)?(?:will|would|could|does)\s+(?!you|any|some)\w+(?:\s+\w+){0,6} [\s"'`*“(]* \Z
    sentence: |
      \bin\s+(?:theory|principle)\b | ».*(?:場合に|ほしい|欲しい)
      | \A (?!.*\b(?:too|same|also|i\s+(?:get|got))\b) .* (?<!has\s)(?<!does\s)(?<!can\s)(?<!did\s)(?<!could\s)(?<!if\s) \b(?:anyone|people\s+(?:who|with|on|get|see|hit|will)|newcomers|whoever)\b
    opening: |
      \b(?:haven't|have\s+not|never)\s+(?:actually\s+)?(?:(?:seen|observed|hit)\s+(?:it|this)\s+(?:happen|in\s+practice)|tried\s+(?:it\s+)?yet\W)
      | \bstatic\s+analy[sz]\w+\s+(?:tool\s+)?(?:found|reports?|flags)
    around: '(?:^|[.!]\s)\W*(?:if|for|when)\s[^\n.§]*§[^\n.]*?(?:,\s*(?:please\s+)?|\splease\s+)(?:attach|include|provide|paste|see\s+the|read\s+the|use\s+the|follow)\b'
  source_code:
    line_start: |
      \b(?:if|elif|assert)\s+(?:not\s+)?\(?r?["'][^"']*\Z
      | \b(?:signal|sigaction|sigaddset|kill|raise|grep|pytest\.raises|assertRaises\w*|contains|includes|startswith|re\.\w+)\s*(?:\(|-\w+\s+["']|["'])[^)]*\Z
      | ^\s*(?:\d+\s+)?(?://|\#(?![\d\#])\s*(?:todo|fix|avoid|prevent|work|note|this|otherwise|to|for|see|define|needed))
      | (?:\S\s{2,}|[;)\]'"]\s*)(?:\#|//)\s+[a-z][^\#]*\Z | ^\s*except\s[\w.(, ]*\Z | https?://\S*\Z
  over:
    before: |
      (?: \b(?:fixed|solved|resolved|cured|got\s+(?:past|around|over|rid\s+of)|getting\s+(?:past|around|rid\s+of)|worked\s+around|overcame|sorted\s+out|
               after\s+(?:fixing|solving|resolving|working\s+around))
          (?:\s+(?:a|an|the|my|that|our|this|earlier|first|initial|previous|original|old|cuda|gpu|\w+error:?))*
        | \bused\s+to(?:\s+\w+){0,3} | 解决了
      ) [\s"'`*“(]* \Z
    sentence: '\b(?:gave|got|hit|had|ran|was|failed|crashed)\b.*».*\bso\s+(?:i|we)\b(?!.*\b(?:but|still|same|tried|think|guess|can.?not|can.t)\b)'
    later: |
      \A [^\n.]{0,80}? \b(?:is|was|are|has\s+been|got)\s+(?:now\s+|already\s+)?(?:gone|fixed|solved|resolved|sorted)\b(?!.{0,60}\b(?:back|again|returned|still|regress))
        (?=[\s\S]*\b(?:now|but|however|new|different|another|next|this\s+(?:issue|report|one))\b)
      | (?: \b(?:i|we)(?:'ve|\s+have)?\s+(?:already\s+)?(?:fixed|solved|resolved|got\s+(?:past|around|rid\s+of)|worked\s+around|sorted(?:\s+out)?)\s+(?:that|it|this|by|with)
          | \bwhich\s+(?:i|we)\s+(?:have\s+)?(?:fixed|solved|resolved) | \b(?:fixed|solved|resolved|cured)\s+(?:that|it|this)\b(?!\?) | \b(?:fixed|solved|resolved)\s+(?:by|after)\b
          | \b(?:that|this|it|error|one|part|problem|which)(?:\s+(?:is|was|has)|'s)?\s+(?:now\s+)?(?:gone|went\s+away|disappeared|fixed|solved|resolved|sorted)\b
          | \bno\s+longer\s+(?:happens|occurs|appears) | 解决了|已解决 )
        (?![\s\S]{0,120}\b(?:back|again|same|still|returns?|returned)\b)
        [\s\S]{0,200}? (?: \bnow\b(?!\s+(?:it\s+|everything\s+|all\s+)?(?:works|runs|is\s+fine))(?!\W*\Z)(?<!for\snow) | \b(?:new|different|another|next|second|remaining)\s+(?:error|problem|issue|one|failure|exception|question)
                         | \bthis\s+(?:issue|report|ticket)\s+is\s+about | \bwhat\s+remains | 现在 )
    around: |
      \b(?:at\s+first|earlier|initially|originally|previously|yesterday|last\s+week|first\s+(?:i|it|we))\b (?![^§]*\b(?:now|then|but|work\w*|ran|fine)\b) [^§]{0,150} §
      (?![\s\S]*\b(?:back|again|same|still|too|also|both)\b) [\s\S]*? \bnow,?\s+(?:i|we|it)(?:'m|\s+am)?\s+(?:get|gets|getting|see|have|fails|raises|throws|says|can't|cannot|(?:trains|runs|works|starts)\b[^?]{0,40}\b(?:but|however))\b
  harmless:
    # A warning or a log line, under a title that names an ordinary exception.
    other_title: |
      \A(?!.*(?:cuda|gpu|driver|import|runtime)).*\w(?:error|exception)\b.*\n.*warning
      | \A.*\b(?:key|value|type|name|syntax|filenotfound|permission|unicode\w*)error\b.*\n(?!.*(?:\w(?:error|exception):|assert)).*(?:\d\d:\d\d:\d\d|\.cc:\d+\])
    opening: |
      \b(?:can|may|should)\s+(?:i|we|this|these|it|they)\s+(?:\w+\s+){0,3}ignored?\b .* [\s\S]* \b(?:fine|works|correct\w*|normally)\b
    after: |
      \b(?:is|are|seems?|looks?|which\s+is|but\s+it's)\s+(?:\w+\s+)?(?:harmless|benign|unrelated|irrelevant|a\s+red\s+herring|not\s+the\s+(?:problem|issue|point))\b
      | \b(?:is|was)\s+a\s+(?:separate|different)\s+(?:issue|problem|bug|matter)
    around: '\b(?:on\s+purpose|deliberately|intentionally)\b | §[^\n]*\b(?:retrying|falling\s+back)\b[\s\S]*\b(?:done|finished|succe\w+)\b'
  elsewhere:
    # The title complains of the docs, or of something that a program does while it runs on.
    unexplained: |
      \b(?:typo|(?:broken|dead)\s+(?:link|url)|unclear|misleading)\b
      | \A (?!.*\b(?:crash|fail|error|abort|die[sd]|exception|can.?not|can't|unable|import|install|load|build|version|path))
        .* \b(?:wrong|incorrect\w*|differs?|(?:lower|higher|worse|slower)\s+than|slow|off\s+by|garbled|misaligned|overlaps?|truncated)\b
    before: |
      \b(?:existing\s+(?:issues|reports)|searched|issues\s+(?:about|on|mention\w*))\b(?!.*\b(?:same|too|also|my|i\s+(?:get|got))\b)
      | \b(?:changelog|release\s+notes?)\b
    line_start: '^\s*[-*]\s+(?:fix(?:e[sd])?|avoid|prevent)\s | ^\s*(?:[-*]\s+)?[0-9a-f]{7,10}\s+(?:fix|avoid|prevent)'
  passing:
    after: |
      \A\w*\s+(?:\w+\s+){0,3}?for\s+(?:about|around|roughly|~|up\s+to|like)?\s*(?:a\s+(?:second|moment|bit|split|fraction)|(?:a\s+few|a\s+couple(?:\s+of)?|several|some|half\s+a|two|three|five|ten|\d\d?(?:[.~-]\d\d?)?)\s*(?:seconds?|secs?|s)\b|\d+\s*ms\b)
      | \b(?:but|then|and|before)\s+(?:it\s+)?(?:(?:eventually|finally)\s+(?:finish|complet|continu|succeed|recover)|(?:does\s+)?(?:finish|complet)\w*\s+(?:eventually|in\s+the\s+end|after)|(?:continu|resum|recover)(?:es|s|ing)\b|carries\s+on)
      | \A\w*\s+(?:briefly|momentarily)
    phrase: |
      » .* \b(?:but|though|although|yet|then|and)\b (?!.*(?:\b(?:not|never|no|kill\w*|crash\w*|fail\w*|die[sd]|error)\b|n't))
      .* \b(?:eventually|in\s+the\s+end|by\s+itself|on\s+its\s+own|after\s+(?:\w+\s+){1,3}(?:seconds?|minutes?)|(?:does|still|keeps?)\s+(?:advanc|progress|mov|finish|complet|exit|go))
# Hints count only for phrases, since an exact sign needs no help.
hints:
  about_another_error:
    other_title: '\A.*(?: \w(?:error|exception)\b | \b(?:typo|wrong|incorrect|slow\w*|not\s+found|no\s+module|undefined|unsupported|not\s+supported|missing|compil\w+|how\s+(?:to|do|can))\b )'
  title_is_elsewhere:
    other_title: '\A(?:\S+[ ]){3}\S'
  a_program_does_it:
    before: |
      \b(?:it|program|process|code|script|app|application|training|job|run|call|command|build|tests?|server|worker|threads?|system|computer|
           kernel|console|terminal|window|page|session|loop|everything|interpreter|compiler)\b(?:\s+[\w']+){0,3}\s*\Z | \)`?\s*\Z
  waited_out:
    around: '\b(?:forever|indefinitely|idle|ctrl.?c|kill\w*|force.quit|hours|overnight|no\s+(?:error|output|progress)|without\s+(?:any\s+)?(?:error|output))\b | \b0\s?%'
  another_error_follows:
    later: '^\S*\w(?:Error|Exception):\s | \bCheck\s+failed'
