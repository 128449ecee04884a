"""The methods that Rails and some common gems give to the classes of an application."""

import re
from functools import cache
from pathlib import Path

from graft.model.patterns import lazy_pattern

RECORD, MODEL, CONTROLLER, MAILER, JOB = "record", "model", "controller", "mailer", "job"
MAILBOX, CHANNEL, CURRENT, WORKER, VIEW = "mailbox", "channel", "current", "worker", "view"
MIGRATION, VALIDATOR, APPLICATION, PREVIEW = "migration", "validator", "application", "preview"
CONCERN, ROUTED, COMPONENT, OPEN = "concern", "routed", "component", "open"
"""The roles that a class has by its bases. An open one has a base whose methods are not listed."""

URL_HELPERS = "ActionDispatch.Routing.UrlHelpers"

_ROLES: dict[str, tuple[str, ...]] = {
    r"ActiveRecord\.Base": (RECORD,),
    r"ApplicationRecord": (RECORD, OPEN),
    r"ActionController\.(Base|API)": (CONTROLLER,),
    r"(\w+\.)*\w*Controller|ActionController\.Metal": (CONTROLLER, OPEN),
    r"ActionMailer\.Base": (MAILER,),
    r"ApplicationMailer|Devise\.Mailer": (MAILER, OPEN),
    r"ActiveJob\.Base": (JOB,),
    r"ApplicationJob": (JOB, OPEN),
    r"Sidekiq\.(Job|Worker)": (WORKER,),
    r"ActionMailbox\.Base": (MAILBOX,),
    r"ActionCable\.(Channel|Connection)\.Base": (CHANNEL, OPEN),
    r"ActiveModel\.(Model|API|Attributes|Validations(\.Callbacks)?|Dirty|Conversion)": (MODEL,),
    r"ActiveModel\.(Each)?Validator": (VALIDATOR, OPEN),
    r"ActiveRecord\.Migration\b.*": (MIGRATION, OPEN),
    r"ActiveSupport\.CurrentAttributes": (CURRENT, OPEN),
    r"ActiveSupport\.Concern": (CONCERN,),
    r"ActionMailer\.Preview|ViewComponent\.Preview": (PREVIEW, OPEN),
    r"Rails\.(Application|Engine|Railtie|Generators\.\w+)": (APPLICATION, OPEN),
    r"ViewComponent\.Base": (COMPONENT, VIEW, OPEN),
    r"ActionView\.Helpers(\.\w+Helper)?": (VIEW,),
    r".*\burl_helpers\b.*|" + re.escape(URL_HELPERS): (ROUTED,),
    r"ActionDispatch\.(IntegrationTest|SystemTestCase)|Action\w+\.TestCase": (ROUTED, OPEN),
    r"ActiveModel\.(Serializ|SecurePassword|Naming|Translation|Callbacks|Attribute).*": (MODEL,),
    r"ActionController\.(Cookies|Flash|Helpers|Live|MimeResponds|HttpAuthentication\..+)": (),
    r"ActiveSupport\.(Callbacks|Configurable|Rescuable|NumberHelper)|ERB\.Util": (VIEW,),
    r"Pundit(\.Authorization)?|Pagy\.\w+|FriendlyId|Discard\.Model|Singleton|Comparable": (),
    r"Clearance\.\w+|SemanticLogger\.Loggable|PgSearch\.Model|AASM|Enumerize|Forwardable": (),
}
_MODULES = {
    r"ActionText\.Attachable": r"\w*(attachable|trix|rich_text)\w*.?|content_type|file(name|size)",
    r"ActiveStorage\.(Streaming|SetCurrent|DisableSession)": r"send_blob_\w+",
    r"GlobalID\.Identification": r"to_(s?gid|(signed_)?global_id)\w*",
    r"ActionView\.RecordIdentifier": r"dom_(id|class|target)",
    r"Turbo\.(Streams\.[\w.]+|Broadcastable)": r"\w*(broadcast|stream|turbo|refresh_)\w*.?",
}
"""Mixins that are not listed by name, with a pattern for their methods. Each is its own role."""
_ROLES |= {module: (module,) for module in _MODULES}

_GEMS = lazy_pattern(
    r"""(?x) current_(user|admin|ability|page) | authenticate_\w+! | \w+_signed_in\? | \w+_session
    | sign_(in|out)\w* | after_sign_\w+ | stored_location_for | resource(_name|_class)? | warden
    | devise\w*\?? | authorize!? | can\? | cannot\? | policy(_scope)? | pundit_\w+ | pagy\w*
    | skip_(authorization|policy_scope) | verify_(authorized|policy_scoped) | paginate | friendly\w*
    | should_generate_new_friendly_id\? | normalize_friendly_id | (un)?discard\w*[?!]? | kept\??
    | instance | between\? | clamp | user_for_paper_trail | jid | sidekiq_\w+ | logger
    | signed_(in|out)\? | require_login | deny_access | (forgot|update)_password!?
    | authenticated?\?? | url_after_\w+ | aasm\w* | pg_search\w* | doorkeeper_\w+!?"""
)
"""Gems add these to base classes, or through the modules above that have no role."""

MACROS = {
    "devise": r"\w*(password|confirm|authenticat|devise|remember|lock|inactive|invit|token)\w*.?",
    "has_paper_trail": r"versions?|paper_trail\w*",
    "audited": r"\w*audit\w*|revision\w*",
    "acts_as_paranoid": r"\w*(deleted|destroy|restore|paranoi)\w*.?",
    "acts_as_list": r"\w*(move|list|position|item|first|last|insert_at)\w*.?",
    "has_secure_password": r"\w*password\w*.?|authenticate\w*",
    "load_and_authorize_resource": r"@.*",
    "load_resource": r"@.*",
    "delegate_missing_to": r".*",
    "class_eval": r".*",
}
"""What some macros may define, besides names that hold their arguments."""


def words(text: str) -> list[str]:
    return text.split()


@cache
def roles_of(base: str) -> tuple[str, ...] | None:
    """By the dotted name of an outside base. None if it is not known."""
    return next((roles for pattern, roles in _ROLES.items() if re.fullmatch(pattern, base)), None)


@cache
def _sections() -> dict[str, frozenset[str]]:
    """`scripts/list-rails-methods` writes the file."""
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    return {name: frozenset(words(each)) for name, each in re.findall(r"\[(.+)\]([^[]*)", text)}


def supplies(role: str, name: str, on_class: bool = False) -> bool:
    if role in _MODULES:
        return re.fullmatch(_MODULES[role], name) is not None
    return name in _sections().get(f"{role} class" if on_class else role, ())


def is_everywhere(name: str, on_class: bool = False) -> bool:
    """Whether any object or class of an application may have a method."""
    is_ruby = supplies("object", name) or (on_class and supplies("class", name))
    return is_ruby or not name[:1].isalpha() or _GEMS.fullmatch(name) is not None
