from allauth.socialaccount.providers.discord.views import oauth2_callback, oauth2_login
from django.urls import include, path, re_path
from django.views.generic import TemplateView

from clubs import views

club = [
    path("members/", views.members, name="members"),
    path("members/<int:pk>/", views.set_role, name="set-role"),
    path("invitations/", views.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
]

urlpatterns = [
    # There is no mail server, so allauth's pages that would send mail explain what to do instead.
    re_path(
        r"^accounts/(?:password/reset|email|confirm-email)/",
        TemplateView.as_view(template_name="account/no_mail.html"),
    ),
    path("accounts/discord/login/", views.if_discord(oauth2_login)),
    path("accounts/discord/login/callback/", views.if_discord(oauth2_callback)),
    path("accounts/", include("allauth.urls")),
    path("tokens/", views.personal_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("join/", views.join, name="join"),
    path("c/<slug>/", include(club)),
]
