from django.urls import path

from workspace.members import api as rest
from workspace.members import views

pages = [
    path("people/", views.member_list, name="member-list"),
    path("people/<int:pk>/", views.member_edit, name="member"),
    path("people/<int:pk>/remove/", views.member_remove, name="member-remove"),
    path("people/<int:pk>/reset/", views.member_reset, name="member-reset"),
    path("people/invitations/<int:pk>/revoke/", views.invitation_revoke, name="invitation-revoke"),
    path("work/languages/", views.my_languages, name="my-languages"),
]

api = [
    path("members/", rest.MemberList.as_view(), name="member-list"),
    path("members/<int:pk>/", rest.MemberDetail.as_view(), name="member"),
    path("members/<int:pk>/reset-link/", rest.MemberReset.as_view(), name="member-reset"),
    path("membership/", rest.Membership.as_view(), name="membership"),
    path("invitations/", rest.InvitationList.as_view(), name="invitation-list"),
    path("invitations/<int:pk>/", rest.InvitationDetail.as_view(), name="invitation"),
]
