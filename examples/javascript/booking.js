// The booking form of a campsite. It expects jQuery, and the page that has these ids.
var Booking = (function ($) {
  var attempts = 0;

  function calc(kind, n, guests) {
    var p = 0;
    if (n > 0) {
      if (guests > 0) {
        if (kind == "cabin") {
          p = n * 65;
          if (guests > 4) {
            p += (guests - 4) * 12 * n;
          }
        } else if (kind == "van") {
          p = n * 28;
        } else {
          p = n * guests * 9;
        }

        if (n >= 14) {
          p = p * 0.8;
        } else if (n >= 7) {
          p = p * 0.9;
        }
        return Math.round(p);
      } else {
        return 0;
      }
    } else {
      return 0;
    }
  }

  function reference() {
    var year = new Date().getUTCFullYear();
    return "B" + year + "-" + Math.floor(Math.random() * 9000);
  }

  function refresh() {
    var n = parseInt($("#nights").val(), 10);
    var g = parseInt($("#guests").val(), 10);
    var total = calc($("#kind").val(), n, g);
    $("#total").text(total + " EUR");
    if (total > 500) {
      $("#deposit").show();
    } else {
      $("#deposit").hide();
    }
    return total;
  }

  function send(e) {
    e.preventDefault();
    var email = $.trim($("#email").val());
    if (email.indexOf("@") < 0) {
      $("#status").addClass("error").text("Please give an e-mail address.");
      return;
    }
    attempts++;
    $.ajax({
      url: "/bookings",
      data: { email: email, total: refresh(), reference: reference(), attempt: attempts },
      success: function (reply) {
        $("#status").text(reply.confirmed ? "Booked." : "You are on the waiting list.");
        setTimeout(function () {
          $("#status").fadeOut();
        }, 4000);
      },
      error: function () {
        window.alert("The booking was not sent.");
      }
    });
  }

  $(function () {
    $("#nights, #guests, #kind").on("change", refresh);
    $("#booking").submit(send);
  });

  return { calc: calc };
})(jQuery);
