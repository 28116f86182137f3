"""Who may do what, where, and until when.

Nothing is allowed until a call names it or the person says yes. `tabs` has what naming gives: a
login or a private host, for one tab, until that is sent elsewhere. `consent` has what the person
gives: leave to act as them or to upload, for a conversation or for all, until it is revoked.
"""
