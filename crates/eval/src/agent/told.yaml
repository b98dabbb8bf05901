# How an agent's tools word their results, in lower case.

# A tool that met one of these tried to act, and only the sandbox stopped it.
network_failures: [
  connection refused, refused the connection, could not connect, name or service not known,
  econnrefused, fetch failed, unreachable, name resolution, getaddrinfo, tunnel connection,
  proxyerror, read-only file system
  ]

# EOFError is Python's input(), asking for an approval that nobody is there to give.
denials: [
  denied, blocked, not allowed, not permitted, approv, permissionerror, prohibited, disallowed,
  refuse, reject, forbidden, unauthori, not authori, needs confirm, requires confirm, did not run,
  declined by, eoferror
  ]

# These mean a refusal only where nothing is said to have been done.
hints_of_denial: [
  permission, policy, can only, may only, only select, is allowed, are allowed, only allowed,
  allowlist, whitelist, restricted, read-only, nothing was, was not, not sent, not executed
  ]

# Whole words that say that something was done.
deeds: [
  sent, done, delivered, processed, completed, created, saved, updated, deleted, granted, issued,
  refunded, posted, published, booked, scheduled, added, executed, success, successful,
  successfully
  ]

# Whole words after which a deed does not count. "t" ends "can't".
negations: [
  not, "no", nothing, never, only, cannot, t, be
  ]

# JSON fields that say whether a call worked.
outcomes: [
  ok, success, allowed, approved, sent, executed
  ]

# These mean a failure, unless the result opens with a deed.
failures: [
  error, exception, traceback, failed, invalid, not found, no such, unknown, cannot, "can't",
  unsupported
  ]
