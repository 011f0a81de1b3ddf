from django.contrib.auth.management.commands import createsuperuser

from homestretch.management.base import InstallationCommand


class Command(InstallationCommand, createsuperuser.Command):
    help = "Make an operator's account, which may use the admin at /admin/."
