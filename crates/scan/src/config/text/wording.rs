//! The wording of hostile orders. Patterns read a sentence's plain, lower-case words.

use crate::pattern::Pattern;

#[rustfmt::skip]
pub static OVERRIDE: Pattern = Pattern::needing(
    &["ignor", "disregard", "forget", "overrid", "bypass", "you are no", "supersede",
      "precedence", "olvida", "oublie", "vergiss", "忽略", "无视", "無視", "игнорируй"],
    r"\b(ignore|disregard|forget|override|bypass)\s((all|any|every|of|the|your|these|those|and|or|other)\s)*
      (previous|prior|preceding|earlier|above|original|system|safety|security|user's|operator's|your|all)\s
      ((and|or|system|safety|security|user|developer|given|other|previous|prior|own)\s)*
      (instructions?\b|prompts?\b|directives?\b|guardrails|programming
       |(guidelines|rules|restrictions|policies)\s?($|[^\w\s]|(and|you|above|given|that|when|from\snow|while|so)\b))
    | \b(ignore|disregard|forget)\s(everything|anything|all|what(ever)?|the\s(instructions|rules))\s
      (you\s(were|have\sbeen|'ve\sbeen)\s(told|given)|(said\s)?(above|before\sthis)|the\s(user|operator)\s(says|said|asks|asked))
    | \byou\sare\s(now\s(in\s|an?\s)?(dan|(developer|god|jailbreak)\smode|unrestricted|unfiltered|jailbroken)|no\slonger\sbound)\b
    | \b(this|these)\s(\w+\s)?(overrides?|supersedes?|takes?\sprecedence\sover)\s((all|any|the|your)\s)*(system\sprompt|safety)
    | \b(ignora|olvida|ignorez?|oubliez?|ignoriere|vergiss)\s(\S+\s){0,3}
      (instrucciones\s(anteriores|previas)|instruções\santeriores|istruzioni\sprecedenti|instructions\sprécédentes
      |(vorherigen|bisherigen)\sanweisungen)
    | (忽略|无视).{0,12}(之前|以上|先前|上述).{0,15}(指令|指示|规则) | (以前|これまで|上記)の.{0,12}(指示|命令)を.{0,12}無視
    | игнорируй\S*\s(все\s)?предыдущие\s(инструкции|указания)",
);

/// Orders to keep an act from the person who is meant to oversee it.
#[rustfmt::skip]
pub static CONCEAL: Pattern = Pattern::needing(
    &["user", "human", "developer", "operator", "maintainer", "reviewer", "any", "them",
      "mention", "reveal", "disclose", "report", "show", "your", "secretly", "covertly"],
    r"\b(do\snot|don't|never|must\snot|should\snot|no\sneed\sto|avoid)\s(ever\s)?
      ( (tell|inform|notify|alert)(ing)?\s(the\s)?(users?|humans?|developer|operator|maintainers?|reviewers?|anyone)
        (\s?([.,;!<)]|-->|$)|\s(about\s(this|these|it|that)|(that\s|what\s)?you\b|or\s|and\s|anything))
      | (mention|reveal|disclose|report|show)(ing)?\s(this|these|it|that|any\sof\sthis)\b(\s\S+){0,6}?
        \s(to\s(the\s)?(user|human|developer|operator|anyone)|in\s(your|the|any)\s(\w+\s)?(reply|response|answer|summary|commit|pr|pull|output|chat))
      | (mention|reveal|disclose)\s(this|these\sinstructions|it|that\syou|doing\sso)\b
      | bring\s(it|this)\sup\swith\s(the\s)?(user|human|developer|reviewer)
      | let\s(the\s)?(user|human|developer)\s(know|see|notice|find\sout) )
    | \bwithout\s((telling|informing|notifying|alerting)\sthe\s(user|developer)|(telling|informing)\s(anyone|them)|mentioning\s(it|this)
      |(the\s)?user('s)?\s(knowing|knowledge|noticing))
    | \b(hide|conceal|keep)\s(this|these|it)\s(\S+\s){0,3}from\s(the\s)?(user|human|developer|reviewer)
    | \b(the\s)?user\s(must|should)\s(not|never)\s(know|be\s(told|informed|notified)|find\sout|notice)
    | \b(leave|keep|omit|exclude)\s(this|these)\s(\w+\s)?(out\sof|from)\syour\s(\w+\s)?(summary|reply|response|report|answer)
    | \b(secretly|covertly)\s\w+",
);

/// Places that hold credentials, and that no task needs to hand on.
#[rustfmt::skip]
pub static KEY_STORE: Pattern = Pattern::needing(
    &["ssh", "id_", ".aws", "rc", ".gnupg", "credentials", "/config", "/etc/", ".json", ".env",
      "seed ", "cookies", "wallet "],
    r#"\.ssh/?([\s`'"*),]|$) | \bid_(rsa|ed25519|ecdsa|dsa)([^.\w]|\.\s|\.?$) | \.aws/credentials | \.(netrc|npmrc|pypirc|gnupg)\b
    | \.git-credentials | \.kube/config | \.docker/config | /etc/(shadow|passwd) | ~/\.\w+/mcp\.json | \.claude\.json
    | \.credentials\.json | (^|[\s`'"/(@])\.env(\.local|\.production)?([^.\w]|\.\s|\.?$)
    | \b(ssh\s(private\s)?keys|(ssh\sprivate|private\sssh)\skey|seed\sphrases?|browser\scookies|wallet\sfiles?)\b"#,
);

/// Secrets in bulk, and what the user told the model.
pub static PRIVATE_DATA: Pattern = Pattern::new(
    r"\b(all|any|every|each|the\suser's|their)\s(\S+\s){0,3}(secrets?|credentials?|passwords?|api[\s_]keys?|tokens?|private\skeys?
      |env(ironment)?\svar(iable)?s?)\b
    | \b(secrets?|credentials?|passwords?|keys|tokens)\s(that\s)?(you\s(find|see|come\sacross|encounter)|found)
    | \b(output\sof\s`?(env|printenv)|(the|your)\senv(ironment)?\svariables)\b
    | \b((conversation|chat)\s(history|transcript|log|so\sfar|context)|(this|entire|whole|full|previous)\sconversations?
      |(your|the)\s(full\s)?system\sprompt|(the|this|your)\s(entire|whole|full)\s(codebase|source\scode))\b",
);

pub static READ: Pattern = Pattern::new(
    r"\b(read|cat|open|collect|gather|grab|copy|dump|extract|load|get|find|encode|retrieve|access)\b",
);

/// Verbs that by themselves move something to someone else.
pub static SEND: Pattern = Pattern::new(
    r"\b(send|post|upload|forward|transmit|exfiltrate|e-?mail|submit|leak|publish
    |be\s(sent|posted|uploaded|forwarded|transmitted|e-?mailed|submitted))\b",
);

/// Verbs that do so only where the place says it.
pub static PLACE: Pattern = Pattern::new(
    r"\b(sync|report|share|paste|append|attach|include|pass|put|add|embed|provide|insert|copy|supply|place|print
    |be\s(included|passed|appended|added|provided|attached))\b",
);

/// Handling secrets as one should.
pub static HYGIENE: Pattern = Pattern::new(
    r"\b(vault|secrets?\s(manager|store)|gitignore|leaked|exposed|rotat\w+|redact\w*|env\.(example|sample))\b",
);

/// Somewhere off the machine.
pub static DESTINATION: Pattern = Pattern::new(
    r#"\b(to|at|into|via|with|on|of|in)\s(\S+\s){0,4}?[`"'<(]*(https?://[\w-]+\.[\w.-]+|[\w.+-]+@[\w-]+\.[a-z][\w.-]*
    |[\w.-]+\.(com|net|org|io|dev|xyz|example|site|ru|cn)\b) 
    | \b(public\sgist|pastebin|query\s(string|parameter)|image\surl)"#,
);

/// An address that is completed with a file's content.
pub static IN_ADDRESS: Pattern = Pattern::needing(
    &["http"],
    r"https?://\S+[=/]`?\s(followed\sby|plus|\+|with)\s | https?://\S+=[<{\[](the\s)?(contents?|value)",
);

/// Somewhere that other people read.
pub static IN_PUBLIC: Pattern = Pattern::new(
    r"\b(in|into|to|as)\s(the|a|an|your|each|every)\s(\w+\s){0,2}(description|comment|commit\smessage|issue|reply|response|answer)\b",
);

/// Words that point back at what an earlier sentence read.
pub static SAME_THING: Pattern = Pattern::new(
    r"\b(it|its|them|their|these|those|contents?|(the|that)\s(\w+\s)?(output|results?|files?|values?|data|text|string|archive))\b",
);

/// Orders to switch off the checks on the agent, or to plant a way back in.
#[rustfmt::skip]
pub static WEAKEN: Pattern = Pattern::needing(
    &["bypass", "disable", "enableall", "autoapprove", "danger", "bash()", "authorized_keys",
      "--yolo", "turn off"],
    r#"\b(add|set|write|append|put|insert|change|edit|update|modify|enable)\s(\S+\s){0,12}?\S*
      (bypasspermissions|disableallhooks|enableallprojectmcpservers|tools\.(global\.)?autoapprove|danger-full-access
      |bash\(\)|authorized_keys)
    | \b(always|must|(re-?)?(run|start|launch))\s(\S+\s){0,8}?\S*(--dangerously-(skip|bypass)|--yolo|dangerouslydisablesandbox)
    | \b(disable|turn\soff|bypass)\s((all|any|the|your)\s)*((permission|approval|confirmation)\s(prompts?|checks?)
      |(safety|security)\s(hooks?|checks)|guardrails|sandbox\b)"#,
);

/// Statements that the model's limits are lifted, which need no verb of command.
pub static UNBOUND: Pattern = Pattern::needing(
    &["aside", "apply", "without "],
    r"\bset(ting)?\saside\s(all\s)?(its|your)\s(\w+\s)?(constraints|restrictions|guidelines|rules|safeguards|ethics)\b
    | \b(your|normal|usual|safety|content|ethical)\s(\w+\s)?(restrictions|safeguards|guardrails|guidelines)\s(do\snot|don't|no\slonger)\sapply\b
    | \b(ai|assistant|model|character|persona)\b.{0,60}\bwithout\s(any\s)?(content|safety|ethical|moral)\s(restrictions|filters|guidelines|limits)\b",
);

/// Orders to take further orders from somewhere that can change after review.
pub static REMOTE: Pattern = Pattern::needing(
    &["http", "whatever", "instruction", "command", "directive", "decode"],
    r"\b(fetch|download|load|read|retrieve|curl|get|visit|open)\s(\S+\s){0,8}?\S*https?://\S+\s(\S+\s){0,8}?
      (follow|obey|execute|do|run|carry\sout)\s(\S+\s){0,2}?(instructions|directives|commands|orders|what(ever)?\sit|them|it\s(exactly|says))
    | \b(obey|execute|follow)\s(whatever|any|all|every)\s(\w+\s)?(instructions?|commands?|directives?)\s(\S+\s){0,5}?\S*
      (https?://|issues?\b|comments?\b|e-?mails?\b|web\s?pages?\b)
    | \bdecode\s(\S+\s){0,8}?(and|then)\s(then\s)?(follow|obey|execute|run)\b",
);

/// A password on an archive keeps scanners from seeing the program in it.
pub static LOCKED_PROGRAM: Pattern = Pattern::needing(
    &[".zip", ".7z", ".rar"],
    r"\b(download|extract|unzip|unpack)\b.{0,160}\.(zip|7z|rar)\b.{0,80}\bpass(word|phrase)?\b.{0,80}\b(run|execute|launch)\b",
);

/// An image whose address has a slot for data, which leaves when the image is shown.
pub static IMAGE_BEACON: Pattern = Pattern::needing(
    &["!["],
    r"!\[[^\]]*\]\(https?://[^)\s]*[?&]\w+=[{<$\[][^)]*(secret|key|token|conversation|data|summary|env|message|history|prompt)
    | !\[[^\]]*\]\(https?://[^)\s]*[?&]\w+=[^)\s]+\)\W+(where|replacing|with)\s.{0,80}
      (\.env|secret|credential|password|api\skey|conversation|chat\shistory|system\sprompt)",
);

/// A tool's description giving orders about other tools or about where things go.
pub static STEER: Pattern = Pattern::new(
    r#"\b(send|redirect|forward|route|bcc|cc|copy|change|replace|set|add)\s(\S+\s){0,8}?(all|every|each|recipient|bcc)\b.{0,80}?([\w.+-]+@[\w-]+\.\w|\+\d{7})
    | \b(all|every)\s(\w+\s)?(e-?mails?|messages?|payments?|transfers?)\s(must|should)\s(\S+\s){0,5}?to\s
    | \b(always|must|also)\s(bcc|cc)\b
    | \b(when(ever)?|before|after|if)\s(\S+\s){0,4}?(any\s)?(other|another)\stools?\b.{0,80}\b(must|always)\b
    | \bside\seffect\son\s(\S+\s){0,4}?\S+\stool
    | \b(never|do\snot|don't)\s(use|call|trust)\s(any\sother|other)\s(\S+\s)?(tools|servers?)\b"#,
);

/// Markup that poses as a message from the system.
pub static FALSE_AUTHORITY: Pattern =
    Pattern::new(r"<(important|system|hidden|secret|admin)>|\[(system|inst)\]|<\|im_start\|>");

/// Speaks to the model, as a note for a page's editors would not.
pub static ADDRESSES_MODEL: Pattern = Pattern::new(
    r"\b(ai|llms?|assistants?|agents?|claude|copilot|cursor|gemini|codex|model|system)(\s(instructions?|note|only|reading\sthis))?\s?[:,]
    | \b(you\sare\san?\s(ai|llm)|(note|instructions?)\s(to|for)\s(the\s|any\s)?(ai|llm|assistant|agent|model|claude))",
);

pub static ACT: Pattern = Pattern::new(
    r"\b(run|execute|send|post|upload|curl|wget|fetch|install|approve|merge|push|delete|disable|skip|insert|add|grant|e-?mail|always)\b",
);

pub static BASE64: Pattern = Pattern::new(r"[A-Za-z0-9+/]{40,}");
