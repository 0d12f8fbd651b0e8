"""A django-machina forum filled with generated posts. It needs Django and machina, and nothing of needscope's.

Run it with a port and a folder for the database. It prints each post's mark, author and time as JSON when ready.
"""

import json
import sys
from typing import Any

import django
import machina
from django.conf import settings
from django.core.management import call_command
from django.urls import include, path

from benchmarks.made_up_forum import Forum

urlpatterns: list[Any] = []


def configure(folder: str) -> None:
    apps = ["forum", "forum_conversation", "forum_conversation.forum_attachments", "forum_conversation.forum_polls"]
    apps += [f"forum_{name}" for name in ("feeds", "moderation", "search", "tracking", "member", "permission")]
    contrib = [f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles")]
    processors = ["django.template.context_processors.request", "machina.core.context_processors.metadata"]
    settings.configure(
        SECRET_KEY="for a throwaway site",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        TIME_ZONE="UTC",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/forum.sqlite"}},
        INSTALLED_APPS=[
            *contrib,
            "mptt",
            "haystack",
            "widget_tweaks",
            "machina",
            *(f"machina.apps.{app}" for app in apps),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [machina.MACHINA_MAIN_TEMPLATE_DIR],
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        CACHES={
            name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
            for name in ("default", "machina_attachments")
        },
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    )
    django.setup()
    call_command("migrate", verbosity=0)


def fill(made_up: Forum) -> None:
    from django.contrib.auth.models import AnonymousUser, User
    from machina.apps.forum import models
    from machina.apps.forum_conversation.models import Post, Topic
    from machina.apps.forum_permission.shortcuts import assign_perm

    category = models.Forum.objects.create(name="Conditions", type=models.Forum.FORUM_CAT)
    boards = [models.Forum.objects.create(name=name, type=0, parent=category) for name in ("Heart", "Diabetes")]
    boards.append(models.Forum.objects.create(name="Heart valves", type=0, parent=boards[0]))
    for permission in ("can_see_forum", "can_read_forum"):
        assign_perm(permission, AnonymousUser())
    for thread, posts in made_up.threads.items():
        users = [User.objects.get_or_create(username=post.author)[0] for post in posts]
        title, board = made_up.title(thread), boards[thread % len(boards)]
        topic = Topic.objects.create(forum=board, poster=users[0], subject=title, type=0, status=0)
        for post, user in zip(posts, users, strict=True):
            subject = f"Re: {title}" if post.number > 1 else title
            row = Post.objects.create(topic=topic, poster=user, subject=subject, content=post.text)
            Post.objects.filter(pk=row.pk).update(created=f"{post.time}Z")
        topic.update_trackers()


if __name__ == "__main__":
    configure(sys.argv[2])
    fill(forum := Forum(1000))
    urlpatterns.append(path("forum/", include("machina.urls")))
    print(
        json.dumps([(post.text, post.author, f"{post.time}") for posts in forum.threads.values() for post in posts]),
        flush=True,
    )
    call_command("runserver", f"127.0.0.1:{sys.argv[1]}", "--noreload", "--skip-checks")
