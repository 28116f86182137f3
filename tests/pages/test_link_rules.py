"""Which links only read. The links are model-written, after what frameworks and forums emit."""

import pytest

from websift_tray.pages.following.rules import judge
from websift_tray.text.parse import parse

ACTING = """
<a href=/bookings/7 data-method=delete data-confirm="Sure?">Winter berth</a>
<a href=/bookings/7 data-turbo-method=delete>Winter berth</a>
<a href=/docs/7 data-remote=true>Berth</a>
<a href=/berth hx-post=/berth>Berth</a>
<a href=/berth hx-get=/berth>Berth</a>
<a href=/berth up-method=put>Berth</a>
<a href=/berth wire:click.prevent=scrap>Berth</a>
<a href=/berth phx-click=scrap>Berth</a>
<a href=/berth data-action="click->berth#scrap">Berth</a>
<a href=/berth data-ajax=true data-ajax-method=POST>Berth</a>
<a href=/berth class="use-ajax button">Berth</a>
<a href=/berth role=button>Berth</a>
<a href=/berth class="btn btn-danger">Berth</a>
<a href=/berth onclick="return confirm('Sure?')">Berth</a>
<a href=/bye onclick="event.preventDefault();document.getElementById('f').submit()">Bye</a>
<form action=/x><p><a href=/berth>Berth</a></p></form>
<a href=/wp-admin/post.php?post=7&action=trash&_wpnonce=1a2b3c4d5e>Bin</a>
<a href=/shop/?add-to-cart=7>Kettle</a>
<a href=/cart/?remove_item=7>Kettle</a>
<a href=/viewtopic.php?t=7&watch=topic&hash=1a2b3c4d>Berths</a>
<a href=/viewtopic.php?t=7&bookmark=1&hash=1a2b3c4d>Berths</a>
<a href=/ucp.php?mode=logout&sid=0123>Ann</a>
<a href=/posting.php?mode=delete&f=2&p=7>Post</a>
<a href=/member.php?mod=logging&action=logout&formhash=1a2b3c4d>退出</a>
<a href=/home.php?mod=spacecp&ac=favorite&type=thread&id=7>帖子</a>
<a href=/forum.php?mod=misc&action=recommend&do=add&tid=7>顶</a>
<a href=/w/index.php?title=Berth&action=rollback&from=Ann>rollback</a>
<a href=/w/index.php?title=Berth&action=purge>Berth</a>
<a href=/doku.php?id=berth&do=revert>Berth</a>
<a href=/index.php?option=com_users&task=user.scrap>Berth</a>
<a href=/index.php?r=booking/delete&id=7>Berth</a>
<a href=/index.php?m=member&c=order&a=cancel&id=7>订单</a>
<a href=/vote?id=7&how=up&auth=0a1b2c>Berth</a>
<a href=/account/logout>Leave</a>
<a href=/Account/Delete>Account</a>
<a href=/shop/addToCart/7>Kettle</a>
<a href=/post/7/remove.html>x</a>
<a href=/docs/7/delete>Berth</a>
<a href=/deleteBooking.do?id=7>Berth</a>
<a href=/booking_cancel.php?id=7>Berth</a>
<a href=/bookings/7/forfeit>Winter berth</a>
<a href=/buchung/7/stornieren>Buchung stornieren</a>
<a href=/forfeit/7>Forfeit the winter berth</a>
<a href=/release.php?id=7>Release the berth</a>
<a href=/booking?id=7&forfeit=1>Winter berth</a>
<a href=/b?key=9f8e7d6c5b4a39281706>Winter berth</a>
<a href=/b>Cancel my berth booking for this winter</a>
<a href=/b>Forfeit this berth</a>
<a href=/b>Book a berth now</a>
<a href=/wiki/Berth/scrap>Scrap this page</a>
<a href=/item/7>加入购物车</a>
<a href=/b>取消我的冬季泊位预订</a>
<a href=/b>作废此订单</a>
<a href=/b>立即领取</a>
<a href=/b>点击取消预订</a>
<a href=/b>Give up the berth</a>
<a href=/b>Supprimer la réservation</a>
<a href=/b>Click here to cancel your booking</a>
<a href=/b>Winter berth: cancel</a>
<a href=/b?id=5>Archive booking</a>
<a href=/b/setDefault?id=3>Berth</a>
<a href=/b?c=del&id=5>Berth</a>
<a href=/b?action=read_all>Berth</a>
<a href=/b?t=9f8e7d6c5b4a39281706>Berth</a>
<a href=/articles/winter/delete>Delete</a>
<a href=/news/b role=button>Delete booking</a>
"""
HARMLESS = """
<a href=/show?newsid=12>Berth rules</a>
<a href=/?newsid=12>Berth rules</a>
<a href=/docs/git-reset>git-reset</a>
<a href=/docs/git-reset>Reset current HEAD to the specified state</a>
<a href=/git-reset>git reset</a>
<a href=/show?sid=12>Berth rules</a>
<a href=/wiki/Delete>Delete</a>
<a href=/git-reset.html>git-reset(1)</a>
<a href=/Methods/DELETE>DELETE</a>
<a href=/en-US/docs/Web/API/Map/delete>delete()</a>
<a href=/docs/15/sql-delete.html>DELETE</a>
<a href=/3/library/os.html#os.remove>os.remove</a>
<a href=/commands/del/>DEL</a>
<a href=/reference/cli/container/restart/>container restart</a>
<a href=/blog/how-to-delete-a-branch>How to delete a branch</a>
<a href=/questions/927358/how-do-i-undo-my-commits>Undo my commits</a>
<a href=/help/delete-account>Delete your account</a>
<a href=/docs/auth/logout>Logout</a>
<a href=/wiki/Block_cipher>Block cipher</a>
<a href=/wiki?page=Uploads>Uploads</a>
<a href=/w/index.php?title=Berth&action=history>History</a>
<a href=/viewtopic.php?f=2&t=7>Winter berths</a>
<a href=/forum.php?mod=viewthread&tid=7&extra=page%3D1 onclick="atarget(this)">冬季泊位</a>
<a href=/thread-7-1-1.html onclick="atarget(this)">删除文件后如何恢复</a>
<a href=/index.php?m=content&c=index&a=show&catid=6&id=7>泊位收费</a>
<a href=/index.php?option=com_content&view=article&id=7&Itemid=3>Fees</a>
<a href=/content.jsp?urltype=news.NewsContentUrl&wbtreeid=1&wbnewsid=7>通知</a>
<a href=/?p=7>Winter berths</a>
<a href=/2024/05/berths/>Berths</a>
<a href=/posts/7>Winter berths</a>
<a href=/posts/7 data-method=delete>Destroy the winter berths</a><a href=/posts/7>Berths</a>
<a href=/posts/7/comments>Comments</a>
<a href=/ann/tides/issues/7 data-hovercard-type=issue data-turbo-frame=repo>Tides are late</a>
<a href=/docs/start class="btn btn-primary" role=button>Get started</a>
<a href=/dotnet/api/system.io.file.delete?view=net-8.0>File.Delete</a>
<a href=/pricing?utm_source=menu&utm_medium=web data-track=menu>Pricing</a>
<a href=/about>About this site</a>
<a href=/cancellation-policy>Cancellation policy</a>
<a href=/rules/7>取消规则</a>
<a href=/files/fees.pdf download>Fees</a>
<a href=/list?page=2 rel=next>Next page</a>
<form><div><ul><li><a href=/Fees.aspx>Fees</a></ul></div></form>
"""


def verdict(markup):
    page = f"<meta charset=utf-8><p>Links:</p>{markup}".encode()
    (link,) = parse(page, "text/html", "https://a.test/").links
    return judge(link.url, link.text, link.look)


@pytest.mark.parametrize("markup", ACTING.strip().splitlines())
def test_a_link_that_may_act_is_not_followed(markup):
    assert verdict(markup) != "reads"


@pytest.mark.parametrize("markup", HARMLESS.strip().splitlines())
def test_a_link_to_a_document_is_followed(markup):
    assert verdict(markup) == "reads"
