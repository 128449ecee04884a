"""Everyday words of questions, bug reports and commit messages. They seldom name the code."""

from graft.extract.words import stem

_WORDS = """
    about above across actually add additional after again against all allow already also although
    alternative always am another any anything appear around attached avoid back because become
    before behavior behaviour being believe below better between both bug cannot case cause come
    consider correct correctly course crash currently demonstrate describe description different
    doesn doing don done down due during each either enough ensure environment error even ever
    every exactly example expect fail feat feature fine first fix following get give given go going
    good got happen hello help here hi however idea improve incorrect incorrectly info inside
    instead isn issue just know last later least less like likely little ll long look lot made make
    many may maybe mean might more most much must need never new nice note nothing now obviously
    off often ok once one only other otherwise out output over own patch perhaps please possible
    pr pretty prevent probably problem properly propose provide quite rather really reason
    regression related remove reproduce result right run same say screenshot see seem seen several
    show similar simple simply since solution some something sometimes specific step still such
    suggest support sure take tell thank thing think though through ticket tried try two under
    understand unfortunately until up upon use used useful using usually ve version very via want
    way well whether within without won work wouldn wrong yes yet
"""
FILLER_TERMS = frozenset(map(stem, _WORDS.split()))
